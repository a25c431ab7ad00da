resource "hover_dns_zone" "example" {
  domain = "example.com"

  record_sets = {
    "@ A"           = { values = ["192.0.2.10"] }
    "www CNAME"     = { values = ["example.com"] }
    "@ MX"          = { values = ["10 mx1.example.net", "20 mx2.example.net"], ttl = 3600 }
    "_sip._tcp SRV" = { values = ["10 5 5060 sip.example.net"] }
  }

  # Records that other tools write.
  ignore = [
    { name_glob = "_acme-challenge*", type = "TXT" },
    { name = "home" },
  ]

  max_deletions = 3
}
