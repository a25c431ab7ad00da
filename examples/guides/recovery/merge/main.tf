resource "hover_dns_zone" "main" {
  domain = "example.com"

  record_sets = {
    "@ A"   = { values = ["192.0.2.10"] }
    "@ MX"  = { values = ["10 mx1.example.net", "20 mx2.example.net"], ttl = 3600 }
    "@ TXT" = { values = ["v=spf1 mx -all"] }
  }
}
