removed {
  from = hover_dns_record.www

  lifecycle {
    destroy = false
  }
}

import {
  to = hover_dns_record_set.www
  id = "example.com/www/A"
}

resource "hover_dns_record_set" "www" {
  domain = "example.com"
  name   = "www"
  type   = "A"
  values = ["192.0.2.10"]
}
