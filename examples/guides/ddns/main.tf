resource "hover_dns_zone" "site" {
  domain  = "example.com"
  records = [{ name = "www", type = "CNAME", content = "home.example.com" }]
  ignore = [
    { name = "home", type = "A" },
    { name = "home", type = "AAAA" },
  ]
}
