package cli

import (
	"context"
	"net"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/require"
)

func TestNameserversAreThoseOfTheClosestZone(t *testing.T) {
	h := sandboxtest.Start(t)
	h.AddDomain("lab.example.com")
	h.Edit("lab.example.com", func(d *sandbox.Domain) { d.Nameservers = []string{"ns.example.net"} })
	resolver := &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, h.DNSAddr())
	}}
	hovers := []string{"ns1.hover.com.:53", "ns2.hover.com.:53"}
	for fqdn, want := range map[string][]string{
		"example.com": hovers, "a.b.example.com": hovers, "*.example.com": hovers,
		"pi.lab.example.com": {"ns.example.net.:53"}, "home.example.org": nil,
	} {
		require.ElementsMatch(t, want, findNameservers(t.Context(), resolver, fqdn), fqdn)
	}
	require.Empty(t, h.TakeHistory())
}
