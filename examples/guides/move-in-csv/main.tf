locals {
  hover_types = ["A", "AAAA", "CNAME", "MX", "SRV", "TXT"]

  # Excel starts a file with a byte order mark.
  rows = [
    for row in csvdecode(trimprefix(file("${path.module}/records.csv"), "\ufeff")) : {
      name    = row.Name
      type    = upper(trimspace(row.Type))
      content = row.Value
      ttl     = trimspace(row.TTL) == "" ? null : tonumber(trimspace(row.TTL))
    }
  ]
}

output "left_out" {
  value = [for r in local.rows : "${r.name} ${r.type} ${r.content}" if !contains(local.hover_types, r.type)]
}

resource "hover_dns_zone" "example" {
  domain  = "example.com"
  records = [for r in local.rows : r if contains(local.hover_types, r.type)]
}
