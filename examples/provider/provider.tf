terraform {
  required_providers {
    hover = {
      source = "terraform.local/community/hover"
    }
  }
}

# With HOVER_USERNAME, HOVER_PASSWORD and HOVER_TOTP_SECRET in the environment,
# or after "terraform-provider-hover login", the provider needs no arguments.
provider "hover" {}
