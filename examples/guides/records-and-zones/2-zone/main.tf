removed {
  from = hover_dns_record.www

  lifecycle {
    destroy = false
  }
}

import {
  to = hover_dns_zone.site
  id = "example.com"
}

resource "hover_dns_zone" "site" {
  domain = "example.com"

  records = [
    { name = "@", type = "MX", content = "10 mx1.example.net" },
    { name = "www", type = "A", content = "192.0.2.10" },
  ]
}
