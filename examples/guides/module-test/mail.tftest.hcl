variables {
  domain            = "shop.example"
  address           = "192.0.2.10"
  mail_hosts        = ["mx1.example.net", "mx2.example.net"]
  delete_on_destroy = true
}

run "replaces_hovers_mail_host" {
  assert {
    condition     = [for r in data.hover_dns_records.apex.records : r.target if r.type == "MX"] == ["mx1.example.net", "mx2.example.net"]
    error_message = "Mail should go to the given hosts alone."
  }
}
