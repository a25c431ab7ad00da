resource "hover_domain_settings" "example" {
  domain     = "example.com"
  locked     = true
  auto_renew = true
}
