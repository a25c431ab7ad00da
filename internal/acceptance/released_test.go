package acceptance

import (
	"os"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

// The fixture is what a release stored, with its configuration. Never edit it.
func TestReleasedStateOpens(t *testing.T) {
	p := start(t)
	for fixture, name := range map[string]string{"main.tf": "main.tf", "state.json": "terraform.tfstate"} {
		text, err := os.ReadFile("testdata/released-0/" + fixture)
		require.NoError(t, err)
		require.NoError(t, p.Write(name, string(text)))
	}
	p.Set("@ A 216.40.34.41", "www 300 CNAME example.com", "home TXT onetwo", "_acme-challenge TXT theirs")
	p.Edit(domain, func(d *sandbox.Domain) { d.Nameservers, d.Forward, d.Stealth = elsewhere, "https://example.org", true })
	p.settled()

	p.run("destroy", "-auto-approve")
	p.Holds("_acme-challenge TXT theirs")
	p.isDelegatedTo(hoverPair)
}
