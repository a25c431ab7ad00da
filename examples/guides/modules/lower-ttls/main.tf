variable "max_ttl" {
  type    = number
  default = 86400
}

resource "hover_dns_zone" "all" {
  for_each = yamldecode(file("${path.module}/domains.yaml"))

  domain = each.key
  record_sets = {
    for key, set in provider::hover::merge_record_sets([for name in each.value : local.parts[name]]...) :
    key => { values = set.values, ttl = min(coalesce(set.ttl, 900), var.max_ttl) }
  }
}
