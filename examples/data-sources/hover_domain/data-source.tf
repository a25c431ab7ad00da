data "hover_domain" "example" {
  domain = "example.com"
}

output "renewal_date" {
  value = data.hover_domain.example.renewal_date
}
