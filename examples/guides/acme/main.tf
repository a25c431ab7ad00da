resource "hover_dns_zone" "site" {
  domain      = "example.com"
  record_sets = { "@ A" = { values = ["192.0.2.10"] } }
  ignore      = [{ name_glob = "_acme-challenge*", type = "TXT" }]
}
