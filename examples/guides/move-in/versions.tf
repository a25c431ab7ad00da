terraform {
  required_providers {
    hover = { source = "terraform.local/community/hover" }
  }
}
