locals {
  mail = {
    "@ MX"  = { values = ["10 mx.mail.example"] }
    "@ TXT" = { values = ["v=spf1 include:spf.mail.example -all"] }
  }
  newsletter = {
    "@ TXT" = { values = ["v=spf1 include:spf.newsletter.example ~all", "newsletter-token=1234"], ttl = 300 }
  }
}

# "@ TXT" gets the token, a TTL of 300, and one SPF record:
# v=spf1 include:spf.mail.example include:spf.newsletter.example ~all
resource "hover_dns_zone" "example" {
  domain      = "example.com"
  record_sets = provider::hover::merge_record_sets(local.mail, local.newsletter)
}
