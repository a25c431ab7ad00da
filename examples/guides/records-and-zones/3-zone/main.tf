removed {
  from = hover_dns_record_set.www

  lifecycle {
    destroy = false
  }
}

import {
  to = hover_dns_zone.site
  id = "example.com/record_sets"
}

resource "hover_dns_zone" "site" {
  domain = "example.com"

  record_sets = {
    "@ MX"  = { values = ["10 mx1.example.net"] }
    "www A" = { values = ["192.0.2.10"] }
  }
}
