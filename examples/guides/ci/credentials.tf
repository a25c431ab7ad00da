variable "hover" {
  type      = object({ username = string, password = string, totp_secret = string })
  ephemeral = true
  sensitive = true
}

provider "hover" {
  username    = var.hover.username
  password    = var.hover.password
  totp_secret = var.hover.totp_secret
}
