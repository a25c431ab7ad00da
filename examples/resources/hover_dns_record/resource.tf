resource "hover_dns_record" "www" {
  domain  = "example.com"
  name    = "www"
  type    = "A"
  content = "192.0.2.10"
}

resource "hover_dns_record" "mail" {
  domain  = "example.com"
  name    = "@"
  type    = "MX"
  content = "10 mx1.example.net"
  ttl     = 3600
}
