data "hover_domains" "all" {}

locals {
  soon = timeadd(plantimestamp(), "${30 * 24}h")

  unlocked = [for d in data.hover_domains.all.domains : d.domain if d.locked == false]

  expiring = [
    for d in data.hover_domains.all.domains : "${d.domain} (${d.renewal_date})"
    if try(timecmp("${d.renewal_date}T00:00:00Z", local.soon) < 0, false)
  ]
}

check "domains" {
  assert {
    condition     = length(local.unlocked) == 0
    error_message = "Unlocked: ${join(", ", local.unlocked)}"
  }

  assert {
    condition     = length(local.expiring) == 0
    error_message = "Due within 30 days: ${join(", ", local.expiring)}"
  }
}
