variable "max_ttl" {
  type    = number
  default = null
}

resource "hover_dns_zone" "all" {
  for_each = local.domains

  domain = each.key
  record_sets = {
    for key, set in provider::hover::merge_record_sets([for name in each.value : local.parts[name]]...) :
    key => { values = set.values, ttl = var.max_ttl == null ? set.ttl : min(coalesce(set.ttl, 900), var.max_ttl) }
  }
}
