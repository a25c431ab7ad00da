import {
  to = hover_dns_record.www
  id = "example.com/www/A"
}
