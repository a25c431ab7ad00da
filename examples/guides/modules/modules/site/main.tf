# A static site at the domain and at www.
variable "addresses" {
  type = list(string)
}

variable "www_target" {
  type = string
}

output "record_sets" {
  value = {
    "@ A"       = { values = var.addresses }
    "www CNAME" = { values = [var.www_target] }
  }
}
