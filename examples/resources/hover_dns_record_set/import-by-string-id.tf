import {
  to = hover_dns_record_set.mail
  id = "example.com/@/MX"
}
