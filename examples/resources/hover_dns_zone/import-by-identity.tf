import {
  to       = hover_dns_zone.example
  identity = { domain = "example.com" }
}
