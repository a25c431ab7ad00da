resource "hover_dns_zone" "site" {
  domain      = "example.com"
  record_sets = { "@ MX" = { values = ["10 mx1.example.net"] } }
  ignore      = [{ name = "www", type = "A" }]
}

import {
  to = hover_dns_record.web
  id = "example.com/www/A"
}

resource "hover_dns_record" "web" {
  domain  = "example.com"
  name    = "www"
  type    = "A"
  content = "192.0.2.10"
}
