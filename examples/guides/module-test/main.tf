variable "domain" {
  type = string
}

variable "address" {
  type = string
}

variable "mail_hosts" {
  type    = list(string)
  default = []
}

variable "delete_on_destroy" {
  type    = bool
  default = false
}

resource "hover_dns_zone" "this" {
  domain = var.domain

  record_sets = {
    "@ A"       = { values = [var.address] }
    "www CNAME" = { values = [var.domain] }
    # "0 ." says that the domain takes no mail.
    "@ MX" = { values = coalescelist(formatlist("10 %s", var.mail_hosts), ["0 ."]) }
  }

  max_deletions     = 2
  delete_on_destroy = var.delete_on_destroy
}

data "hover_dns_records" "apex" {
  domain     = var.domain
  name       = "@"
  depends_on = [hover_dns_zone.this]
}
