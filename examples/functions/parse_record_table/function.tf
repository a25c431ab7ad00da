locals {
  parsed = provider::hover::parse_record_table(file("${path.module}/records.csv"), "example.com")
}

resource "hover_dns_zone" "example" {
  domain  = "example.com"
  records = local.parsed
}
