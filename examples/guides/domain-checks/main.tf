data "hover_domains" "all" {}

locals {
  soon = timeadd(plantimestamp(), "${30 * 24}h")

  unlocked = [for d in data.hover_domains.all.domains : d.domain if d.locked == false]

  expiring = [
    for d in data.hover_domains.all.domains : "${d.domain} (${d.renewal_date})"
    if d.auto_renew != true && try(timecmp("${d.renewal_date}T00:00:00Z", local.soon) < 0, false)
  ]
}

check "domains" {
  assert {
    condition     = length(local.unlocked) == 0
    error_message = "Unlocked: ${join(", ", local.unlocked)}"
  }

  assert {
    condition     = length(local.expiring) == 0
    error_message = "Ending within 30 days, without auto_renew: ${join(", ", local.expiring)}"
  }
}
