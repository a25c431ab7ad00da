import {
  to = hover_dns_record.www
  identity = {
    domain    = "example.com"
    record_id = "dns1234567"
  }
}
