import {
  to = hover_dns_zone.example
  id = "example.com/record_sets"
}
