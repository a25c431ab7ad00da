locals {
  names = toset(["example.com", "*.example.com"])
}

# Stands in for a certificate, which names its validation records only at apply.
resource "terraform_data" "certificate" {
  input = { for name in local.names : name => {
    name    = "_3f9a1c.example.com."
    content = "_7be2d4.validation.example.net."
  } }
}

resource "hover_dns_record" "validation" {
  for_each = local.names

  domain       = "example.com"
  name         = terraform_data.certificate.output[each.key].name
  type         = "CNAME"
  content      = terraform_data.certificate.output[each.key].content
  ttl          = 300
  wait_for_dns = "10m"
}

# If a zone manages the rest of the domain, it must leave these records alone.
resource "hover_dns_zone" "site" {
  domain      = "example.com"
  record_sets = { "@ A" = { values = ["192.0.2.10"] } }
  ignore      = [{ name_glob = "_*", type = "CNAME" }]
}

# Give this to whatever asks for validation, so that it waits for DNS.
output "validated_names" {
  value = distinct([for r in hover_dns_record.validation : r.fqdn])
}
