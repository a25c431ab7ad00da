package export

const (
	// ProviderAddress is on no registry: an unclaimed name there could deliver a stranger's binary.
	ProviderAddress = "terraform.local/community/hover"

	// RequiredProviders is the block without which Terraform looks for hashicorp/hover.
	RequiredProviders = `terraform {
  required_providers {
    hover = {
      source = "` + ProviderAddress + `"
    }
  }
}`
)
