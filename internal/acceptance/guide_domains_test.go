//go:build unix

package acceptance

import (
	"os/exec"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

func TestGuideToMovingDNS(t *testing.T) {
	p := start(t)
	newHost := p.newDNSHost()
	p.use("guides/move-dns/*").apply().says("3 added")
	p.applyFails("-var=switch=true").says("are not ready")
	p.isDelegatedTo(hoverPair)
	newHost.Set(servedSOA, "example.com. NS ns1.example.net.", "example.com. NS ns2.example.net.")
	p.apply("-var=switch=true").omits("give other answers")
	p.isDelegatedTo([]string{"ns1.example.net", "ns2.example.net"})
	p.apply()
	p.isDelegatedTo(hoverPair)
	p.Holds(sandboxtest.Defaults...)
}

func TestGuideToDomainChecks(t *testing.T) {
	p := startBuilt(t)
	soon := time.Now().AddDate(0, 0, 10).Format(time.DateOnly)
	p.Edit(domain, func(d *sandbox.Domain) { d.RenewalDate = soon })
	p.use("guides/domain-checks/*").run("plan").omits("Warning")
	p.script("nightly.sh").says("0 findings in 1 domain")

	p.Edit(domain, func(d *sandbox.Domain) { d.AutoRenew, d.Locked = sandbox.Off, sandbox.Off })
	p.Add("@ TXT v=spf1 -all", "@ TXT v=spf1 mx -all")
	p.run("plan").says("Unlocked: example.com", "without auto_renew: example.com ("+soon+")")
	output, err := p.Command(t.Context(), "sh", "nightly.sh").CombinedOutput()
	var exit *exec.ExitError
	require.ErrorAs(t, err, &exit)
	require.Equal(t, 3, exit.ExitCode())
	printed{t, string(output)}.says("ends on "+soon, "is not locked", "2 SPF records", "3 findings")
}
