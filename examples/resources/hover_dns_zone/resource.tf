resource "hover_dns_zone" "example" {
  domain = "example.com"

  records = [
    { name = "@", type = "A", content = "192.0.2.10" },
    { name = "www", type = "CNAME", content = "example.com" },
    { name = "@", type = "MX", content = "10 mx1.example.net", ttl = 3600 },
    { name = "_sip._tcp", type = "SRV", content = "10 5 5060 sip.example.net" },
  ]

  # Records that other tools write.
  ignore = [
    { name_glob = "_acme-challenge*", type = "TXT" },
    { name = "home" },
  ]

  max_deletions = 3
}
