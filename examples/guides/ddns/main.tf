resource "hover_dns_zone" "site" {
  domain      = "example.com"
  record_sets = { "www CNAME" = { values = ["home.example.com"] } }
  ignore = [
    { name = "home", type = "A" },
    { name = "home", type = "AAAA" },
  ]
}
