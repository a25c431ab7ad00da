resource "hover_dns_zone" "all" {
  for_each = yamldecode(file("${path.module}/domains.yaml"))

  domain      = each.key
  record_sets = provider::hover::merge_record_sets([for name in each.value : local.parts[name]]...)
}
