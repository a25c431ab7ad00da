locals {
  domain      = "example.com"
  hover_types = ["A", "AAAA", "CNAME", "MX", "SRV", "TXT"]

  # Hover sets the SOA and the domain's own NS records.
  sets = [
    for s in jsondecode(file("${path.module}/route53.json")).ResourceRecordSets : s
    if s.Type != "SOA" && !(s.Type == "NS" && s.Name == "${local.domain}.")
  ]

  # Why each set cannot move, or "" if it can.
  skip_reasons = [
    for s in local.sets :
    can(s.AliasTarget) ? "an alias of ${s.AliasTarget.DNSName}" :
    can(s.SetIdentifier) || can(s.TrafficPolicyInstanceId) ? "a routing policy" :
    !contains(local.hover_types, s.Type) ? "a type that Hover lacks" :
    can(regex("\\\\[0-7]{3}", join(" ", s.ResourceRecords[*].Value))) ? "an escaped character" : ""
  ]
}

output "left_out" {
  value = [for i, s in local.sets : "${s.Name} ${s.Type}: ${local.skip_reasons[i]}" if local.skip_reasons[i] != ""]
}

resource "hover_dns_zone" "example" {
  domain = local.domain

  # Route 53 writes * as \052.
  records = flatten([
    for i, s in local.sets : [
      for r in s.ResourceRecords : { name = replace(s.Name, "\\052", "*"), type = s.Type, content = r.Value, ttl = s.TTL }
    ] if local.skip_reasons[i] == ""
  ])
}
