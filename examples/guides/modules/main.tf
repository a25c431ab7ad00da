resource "hover_dns_zone" "all" {
  for_each = local.domains

  domain      = each.key
  record_sets = provider::hover::merge_record_sets([for name in each.value : local.parts[name]]...)
}
