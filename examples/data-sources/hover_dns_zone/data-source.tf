data "hover_dns_zone" "example" {
  domain = "example.com"
}

output "backup" {
  value = data.hover_dns_zone.example.zone_file
}
