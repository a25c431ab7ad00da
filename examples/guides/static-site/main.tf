resource "hover_dns_zone" "site" {
  domain = "example.com"

  record_sets = {
    # The site
    "@ A"       = { values = ["192.0.2.10"] }
    "@ AAAA"    = { values = ["2001:db8::10"] }
    "www CNAME" = { values = ["example.com"] }

    # Mail, with the values that your mail host gives you
    "@ MX"                  = { values = ["10 mx1.example.net", "20 mx2.example.net"] }
    "@ TXT"                 = { values = ["v=spf1 include:spf.example.net -all"] }
    "mail._domainkey CNAME" = { values = ["mail.dkim.example.net"] }
    "_dmarc TXT"            = { values = ["v=DMARC1; p=quarantine"] }
  }

  max_deletions = 2
}
