variables {
  domain            = "shop.example"
  address           = "192.0.2.20"
  delete_on_destroy = true
}

run "serves_the_site_and_takes_no_mail" {
  assert {
    condition     = data.hover_dns_records.apex.records[*].content == tolist(["192.0.2.20", "0 ."])
    error_message = "The apex should have the site's address and a null MX."
  }
}
