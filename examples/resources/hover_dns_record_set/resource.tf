resource "hover_dns_record_set" "mail" {
  domain = "example.com"
  name   = "@"
  type   = "MX"
  values = ["10 mx1.example.net", "20 mx2.example.net"]
  ttl    = 3600
}
