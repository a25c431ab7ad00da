data "hover_dns_records" "mail" {
  domain = "example.com"
  name   = "@"
  type   = "MX"
}

output "mail_hosts" {
  value = data.hover_dns_records.mail.records[*].target
}
