data "hover_domains" "all" {}

output "domains_with_dns_at_hover" {
  value = [for d in data.hover_domains.all.domains : d.domain if d.uses_hover_dns]
}
