# A service that sends mail, and receives it too if it has MX hosts.
variable "spf_include" {
  type = string
}

variable "mx" {
  type    = list(string)
  default = []
}

variable "dkim_cnames" {
  description = "The target of each DKIM selector."
  type        = map(string)
  default     = {}
}

output "record_sets" {
  value = merge(
    { "@ TXT" = { values = ["v=spf1 include:${var.spf_include} ~all"] } },
    length(var.mx) > 0 ? { "@ MX" = { values = var.mx } } : {},
    { for selector, target in var.dkim_cnames : "${selector}._domainkey CNAME" => { values = [target] } },
  )
}
