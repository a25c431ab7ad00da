package acceptance

import (
	"fmt"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

func (p *project) traffic(step func()) sandboxtest.Traffic {
	p.TakeHistory()
	step()
	return p.Traffic()
}

// signIn saves a session.
func (p *project) signIn() { p.export() }

func TestRequestsOfAHundredRecordResources(t *testing.T) {
	p := startInRealTime(t)
	p.Set()
	p.signIn()
	p.declare(singles(hosts(100)...))
	require.Equal(t, sandboxtest.Traffic{Reads: 4, Writes: 100}, p.traffic(func() { p.apply() }))
	p.Holds(hosts(100)...)
	require.Equal(t, sandboxtest.Traffic{Reads: 2}, p.traffic(func() { p.settled() }))

	p.SetLatency(50 * time.Millisecond)
	writes := p.writes(func() { p.run("destroy", "-auto-approve") })
	t.Logf("destroying 100 record resources took %d writes", writes)
	require.LessOrEqual(t, writes, 30)
	p.Holds()
}

func TestRequestsOfAZoneOfAHundred(t *testing.T) {
	p := start(t)
	p.Set()
	p.signIn()
	p.declare(zone(records(hosts(100)...)))
	require.Equal(t, sandboxtest.Traffic{Reads: 5, Writes: 100}, p.traffic(func() { p.apply() }))
	p.declare(zone("records = []"))
	require.Equal(t, sandboxtest.Traffic{Reads: 5, Writes: 1}, p.traffic(func() { p.apply() }))
	p.Holds()
}

func TestRequestsOfThirtyDomains(t *testing.T) {
	for name, test := range map[string]struct {
		blocks [][2]string
		reads  int
	}{
		"zones":     {[][2]string{{"hover_dns_zone", records("@ A 192.0.2.1")}}, 2},
		"registrar": {[][2]string{{"hover_nameservers", hostList(elsewhere...)}, {"hover_domain_settings", "locked = true"}}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t)
			var config []string
			for i := range 30 {
				p.AddDomain(fmt.Sprintf("site%d.example", i))
			}
			for _, b := range test.blocks {
				config = append(config, block(b[0], "all", "count = 30", `domain = "site${count.index}.example"`, b[1]))
			}
			require.Equal(t, 1, p.traffic(func() { p.declare(config...).apply() }).SignIns)
			require.Equal(t, sandboxtest.Traffic{Reads: test.reads}, p.traffic(func() { p.settled() }))
		})
	}
}
