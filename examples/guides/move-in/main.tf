variable "switch" {
  type    = bool
  default = false
}

locals {
  parsed      = provider::hover::parse_zone_file(file("${path.module}/example.com.zone"), "example.com")
  hover_types = ["A", "AAAA", "CNAME", "MX", "SRV", "TXT"]
}

output "left_out" {
  value = [for r in local.parsed : "${r.name} ${r.type} ${r.content}" if !contains(local.hover_types, r.type)]
}

resource "hover_dns_zone" "example" {
  domain  = "example.com"
  records = [for r in local.parsed : r if contains(local.hover_types, r.type)]
}

resource "hover_nameservers" "example" {
  count = var.switch ? 1 : 0

  # Naming the zone makes the switch wait for its records.
  domain             = hover_dns_zone.example.domain
  nameservers        = ["ns1.hover.com", "ns2.hover.com"]
  verify             = true
  restore_on_destroy = true
}
