package acceptance

import (
	"testing"

	"github.com/miekg/dns"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient/dnstest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/provider"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

const (
	verifying = "verify = true"
	servedSOA = "example.com. SOA a.dns.example.net. h.example.net. 1 1 1 1 1"
)

// newDNSHost starts a name server that has no zone yet, and sends the provider's questions there.
func (p *project) newDNSHost() *dnstest.Server {
	server := dnstest.Serve(p.t)
	p.Vars["HOVER_DNS_SERVERS"], p.Env["HOVER_DNS_SERVERS"] = server.Addr, server.Addr
	return server
}

func TestVerifyWritesNothingUntilTheNewServersAreReady(t *testing.T) {
	p := start(t)
	newHost := p.newDNSHost()
	key, ds := dnstest.Key(t, domain, 1)
	_, otherDS := dnstest.Key(t, domain, 2)
	const mx = "example.com. MX 10 mx.example.net."
	signed := []string{
		servedSOA, mx, key, dnstest.Sign(t, domain, 1, p.Clock.Now(), key), dnstest.Sign(t, domain, 1, p.Clock.Now(), servedSOA),
	}
	p.Add("www A 192.0.2.1", "blog A 192.0.2.2")
	p.Edit(domain, func(d *sandbox.Domain) { d.Mailboxes = 1 })

	p.declare(nameservers(elsewhere, verifying)).run("plan").
		says("This replaces the nameservers of example.com", "delegated to ns1.hover.com, ns2.hover.com now")
	require.Zero(t, newHost.Questions())
	require.Zero(t, p.writes(func() {
		p.applyFails().says("The new nameservers of example.com are not ready", "in place of a.dns.example.net, b.dns.example.net",
			newHost.Addr+" does not answer for example.com: it says REFUSED")
		newHost.Set(servedSOA)
		p.applyFails().says(newHost.Addr+" serves no MX for example.com", "Mail to that name would stop")
		newHost.Set(servedSOA, mx, ds)
		p.applyFails().says(newHost.Addr+" serves no DNSKEY", "Remove the DS record")
		newHost.Set(servedSOA, mx, ds, key)
		p.applyFails().says("its DNSKEY has no signature", "Have the new host sign the zone")
		newHost.Set(append(signed, dnstest.DS(t, key, dns.SHA1), otherDS)...)
		p.applyFails().says("matches only a SHA-1 DS record", "Remove the DS record")
	}))
	require.Empty(t, p.resources())

	newHost.Set(append(signed, ds, "example.com. NS a.dns.example.net.", "blog.example.com. A 192.0.2.2")...)
	p.apply().says("give other answers", `www.example.com A with nothing in place of "192.0.2.1"`, `example.com MX with "10 mx.example.net"`,
		`example.com NS with "a.dns.example.net" in place of "a.dns.example.net", "b.dns.example.net"`).
		omits("blog.example.com", sandbox.ParkingAddress)
	p.isDelegatedTo(elsewhere)

	newHost.Set()
	p.declare(nameservers(third, verifying)).applyFails().says("are not ready")
	p.isDelegatedTo(elsewhere)

	// A network that intercepts DNS stops the change too, and neither verify nor wait_for_dns blames the nameservers.
	newHost.Set(servedSOA, mx)
	resolver := dnstest.Intercept(t, newHost.Addr)
	p.Vars["HOVER_DNS_SERVERS"], p.Env["HOVER_DNS_SERVERS"] = resolver, resolver
	p.declare(nameservers(third, verifying), single("late", "late A 192.0.2.3", `wait_for_dns = "5s"`)).applyFails().
		says("Could not verify the new nameservers", "Could not check whether DNS shows the change", "this network may intercept DNS").
		omits("are not ready", "DNS does not show")
	p.isDelegatedTo(elsewhere)

	// Without verify, and without a write, no question is asked.
	newHost.Questions()
	p.declare(nameservers(third)).apply().says("This replaces the nameservers", "Set verify = true").omits("glue")
	p.declare(nameservers(third, verifying)).apply("-replace=hover_nameservers.main").omits("This replaces")
	p.isDelegatedTo(third)
	p.declare(nameservers([]string{"ns1.example.com", "ns2.example.net"}, verifying)).run("plan").
		says("This replaces the nameservers", "Resolvers can find ns1.example.com only if").omits("Set verify")
	require.Zero(t, newHost.Questions())
}

func TestVerifyOnASandbox(t *testing.T) {
	p := start(t)
	p.delegate(elsewhere)
	p.Set("@ MX 10 mx.example.net", "@ TXT v=spf1 mx -all")
	p.declare(`provider "hover" { dns_servers = [] }`, nameservers(hoverPair, verifying)).applyFails().
		says("No server was asked, and nothing was written")
	p.isDelegatedTo(elsewhere)
	p.declare(nameservers(hoverPair, verifying)).apply().omits("give other answers")
	p.isDelegatedTo(hoverPair)
}

func TestAnUnknownHostMayTurnOutToBeTheSame(t *testing.T) {
	p := start(t)
	with := func(unknown, known string, more ...string) *project {
		return p.declare(later(`"`+unknown+`"`),
			inDomain("hover_nameservers", "main", append(more, `nameservers = [terraform_data.later.output, "`+known+`"]`)...))
	}
	with("a.dns.example.net", "b.dns.example.net").apply()
	require.Zero(t, p.writes(func() {
		with("A.dns.example.net.", "b.dns.example.net").apply()
		with("a.dns.example.net", "B.dns.example.net.").apply()
		with("a.dns.example.net", "b.DNS.example.net").settled()
		with("a.dns.example.net", "b.DNS.example.net", restoring).apply().says("1 changed")
		p.settled()
	}))
	p.isDelegatedTo(elsewhere)
}

func TestAStateWithoutVerifyPlansClean(t *testing.T) {
	p := start(t)
	p.delegate(elsewhere)
	require.NoError(t, p.Write("terraform.tfstate",
		`{"version": 4, "terraform_version": "1.11.0", "serial": 1, "lineage": "test", "resources": [{
		"mode": "managed", "type": "hover_nameservers", "name": "main", "provider": "provider[\"`+provider.Address+`\"]",
		"instances": [{"schema_version": 0, "attributes": {"id": "example.com", "domain": "example.com", "restore_on_destroy": false,
			"nameservers": ["a.dns.example.net", "b.dns.example.net"], "previous_nameservers": ["ns1.hover.com", "ns2.hover.com"]}}]}]}`))
	p.declare(nameservers(elsewhere)).settled()
	p.run("plan", "-detailed-exitcode", "-refresh=false")
	p.declare(nameservers(third)).apply()
	p.isDelegatedTo(third)
	p.settled()
}
