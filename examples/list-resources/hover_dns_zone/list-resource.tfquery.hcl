# terraform query -generate-config-out=zones.tf
list "hover_dns_zone" "all" {
  provider = hover
  limit    = 1000
}
