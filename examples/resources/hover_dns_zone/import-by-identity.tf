# This gives records. A zone with record_sets then plans an update, which makes no write.
import {
  to       = hover_dns_zone.example
  identity = { domain = "example.com" }
}
