resource "hover_dns_zone" "site" {
  domain = "example.com"

  records = [
    # The site
    { name = "@", type = "A", content = "192.0.2.10" },
    { name = "@", type = "AAAA", content = "2001:db8::10" },
    { name = "www", type = "CNAME", content = "example.com" },

    # Mail, with the values that your mail host gives you
    { name = "@", type = "MX", content = "10 mx1.example.net" },
    { name = "@", type = "MX", content = "20 mx2.example.net" },
    { name = "@", type = "TXT", content = "v=spf1 include:spf.example.net -all" },
    { name = "mail._domainkey", type = "CNAME", content = "mail.dkim.example.net" },
    { name = "_dmarc", type = "TXT", content = "v=DMARC1; p=quarantine" },
  ]

  max_deletions = 2
}
