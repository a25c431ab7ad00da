import {
  for_each = local.records

  to = hover_dns_record.all[each.key]
  id = "example.com/${each.value.name}/${each.value.type}/${each.value.content}"
}
