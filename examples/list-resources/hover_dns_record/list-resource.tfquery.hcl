# terraform query -generate-config-out=records.tf
list "hover_dns_record" "mail" {
  provider = hover
  limit    = 1000

  config {
    domain = "example.com"
    type   = "MX"
  }
}
