variable "domain" {
  type = string
}

variable "address" {
  type = string
}

resource "hover_dns_record" "web" {
  for_each = toset(["@", "www"])

  domain  = var.domain
  name    = each.key
  type    = "A"
  content = var.address
}

data "hover_dns_records" "apex" {
  domain     = var.domain
  name       = "@"
  type       = "A"
  depends_on = [hover_dns_record.web]
}
