locals {
  parsed = provider::hover::parse_zone_file(file("${path.module}/example.com.zone"), "example.com")

  # Nothing is dropped silently, so a zone refuses the types that Hover lacks until you filter them.
  hover_types = ["A", "AAAA", "CNAME", "MX", "SRV", "TXT"]
}

resource "hover_dns_zone" "example" {
  domain  = "example.com"
  records = [for r in local.parsed : r if contains(local.hover_types, r.type)]
}

output "left_out" {
  value = [for r in local.parsed : r if !contains(local.hover_types, r.type)]
}
