variables {
  domain  = "shop.example"
  address = "192.0.2.10"
}

run "replaces_the_parking_address" {
  assert {
    condition     = data.hover_dns_records.apex.records[*].content == tolist(["192.0.2.10"])
    error_message = "The apex should have the site's address alone."
  }
}
