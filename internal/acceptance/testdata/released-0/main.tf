resource "hover_dns_zone" "main" {
  domain = "Example.com"
  records = [
    { name = "@", type = "A", content = "216.40.34.41" },
    { name = "WWW", type = "CNAME", content = "example.com.", ttl = 300 },
  ]
  ignore            = [{ name = "home" }, { name_glob = "_acme*", type = "TXT" }]
  delete_on_destroy = true
  max_deletions     = 5
  wait_for_dns      = "1m"
}

resource "hover_dns_record" "main" {
  domain       = "example.com"
  name         = "home"
  type         = "TXT"
  content      = "\"one\" \"two\""
  wait_for_dns = "1m"
  depends_on   = [hover_dns_zone.main]
}

resource "hover_forward" "main" {
  domain  = "example.com"
  url     = "https://example.org"
  stealth = true
}

resource "hover_domain_settings" "main" {
  domain = "example.com"
  locked = true
}

resource "hover_nameservers" "main" {
  domain             = "example.com"
  nameservers        = ["a.dns.example.net", "B.dns.example.net."]
  restore_on_destroy = true
}
