//go:build unix

package acceptance

import (
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

func TestGuideToMovingDNSToHover(t *testing.T) {
	p := startBuilt(t)
	p.delegate(elsewhere)
	p.use("guides/move-in/*")
	require.Zero(t, p.writes(func() {
		p.script("rehearse.sh").says(`@ CAA 0 issue \"ca.example.net\"`, "Apply complete! Resources: 1 added")
	}))
	p.Holds(sandboxtest.Defaults...)
	require.Empty(t, p.resources(), "the rehearsal should have a state of its own")

	p.script("switch.sh")
	p.Holds("@ 300 A 192.0.2.10", "www 300 CNAME example.com", "@ 3600 MX 10 mx1.example.net",
		"@ 3600 TXT v=spf1 include:spf.example.net -all", "_dmarc 3600 TXT v=DMARC1; p=reject")
	p.isDelegatedTo(hoverPair)
	p.settled().omits("Warning")

	p.apply("-var=switch=false")
	p.isDelegatedTo(elsewhere)
}
