resource "hover_dns_zone" "site" {
  domain  = "example.com"
  records = [{ name = "@", type = "A", content = "192.0.2.10" }]
  ignore  = [{ name_glob = "_acme-challenge*", type = "TXT" }]
}
