locals {
  records = {
    site   = { name = "@", type = "A", content = "192.0.2.10" }
    mail   = { name = "@", type = "MX", content = "10 mx1.example.net" }
    backup = { name = "@", type = "MX", content = "20 mx2.example.net" }
  }
}

resource "hover_dns_record" "all" {
  for_each = local.records

  domain  = "example.com"
  name    = each.value.name
  type    = each.value.type
  content = each.value.content
}
