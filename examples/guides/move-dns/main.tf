variable "switch" {
  description = "Set this once the records are at the new host."
  type        = bool
  default     = false
}

data "hover_dns_zone" "old" {
  domain = "example.com"
}

# Stands in for the record resource of the new DNS host.
resource "terraform_data" "new_record" {
  for_each = { for r in data.hover_dns_zone.old.records : "${r.name} ${r.type} ${r.content}" => r }

  input = each.value
}

resource "hover_nameservers" "example" {
  count = var.switch ? 1 : 0

  domain             = "example.com"
  nameservers        = ["ns1.example.net", "ns2.example.net"]
  verify             = true
  restore_on_destroy = true

  depends_on = [terraform_data.new_record]
}
