# terraform query -generate-config-out=sets.tf
list "hover_dns_record_set" "apex" {
  provider = hover
  limit    = 1000

  config {
    domain = "example.com"
    name   = "@"
  }
}
