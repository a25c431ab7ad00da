import {
  to       = hover_dns_record_set.mail
  identity = { domain = "example.com", name = "@", type = "MX" }
}
