package acceptance

import (
	"bytes"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
)

// exportFiles exports the whole account into the project.
func (p *project) exportFiles(flags ...string) {
	p.t.Helper()
	var said bytes.Buffer
	args := append([]string{"export", "--dir", p.Dir}, flags...)
	require.Zero(p.t, cli.Run(p.t.Context(), args, cli.Environment{
		Clock: p.Clock, Getenv: p.Getenv, Stdout: &said, Stderr: &said,
	}), said.String())
}

func TestExportedSettingsImportWithoutAChange(t *testing.T) {
	p := start(t)
	p.Edit(domain, func(d *sandbox.Domain) {
		d.Forward, d.Stealth, d.Locked, d.WhoisPrivacy = "https://example.net/${a}?b=%20", true, sandbox.Off, sandbox.Unsupported
	})
	p.AddDomain("example.org")
	p.AddDomain("example.net")
	p.Edit("example.net", func(d *sandbox.Domain) { d.Forward = "no-scheme.example" })
	p.exportFiles("--settings")
	require.Zero(t, p.writes(func() {
		p.run("fmt", "-check", "example.com.tf", "example.net.tf", "example.org.tf")
		p.apply().says("7 imported, 0 added, 0 changed, 0 destroyed").omits("Warning")
		p.settled()
	}))
}

func TestExportedZoneLeavesChallengesAlone(t *testing.T) {
	for _, format := range []string{"hcl", "sets"} {
		t.Run(format, func(t *testing.T) {
			p := start(t)
			p.Vars["HOVER_ON_DRIFT"] = "error"
			lasting := []string{"www A 192.0.2.1", "_acme-challenge.shop CNAME proof.example.net", "_acme-challenge.shop TXT stale"}
			p.Set(lasting...)
			p.subcommand("present", "_acme-challenge.example.com", "live-at-export")
			require.Contains(t, p.subcommand("export", "--format", "zone").text, "live-at-export")
			p.exportFiles("--format", format)
			printed{t, p.read(domain + ".tf")}.says(`"proof.example.net"`).omits("live-at-export")

			p.subcommand("present", "_acme-challenge.www.example.com", "live-at-import")
			require.Zero(t, p.writes(func() { p.apply().says("1 imported, 0 added, 0 changed, 0 destroyed").omits("Warning") }))
			p.subcommand("cleanup", "_acme-challenge.example.com", "live-at-export")
			p.subcommand("cleanup", "_acme-challenge.www.example.com", "live-at-import")
			p.settled().omits("Warning")
			p.subcommand("present", "_acme-challenge.example.com", "renewal")
			p.settled().omits("Warning")
			p.subcommand("cleanup", "_acme-challenge.example.com", "renewal")
			p.Holds(lasting...)
		})
	}
}

func TestGeneratedZoneCanIgnoreChallenges(t *testing.T) {
	p := start(t)
	p.Add("_acme-challenge TXT live")
	imports := importing("hover_dns_zone.it", domain+"/ignore_acme")
	p.declare(strings.Replace(imports, "{", "{\nprovider = hover", 1)).run("plan", "-generate-config-out=generated.tf")
	printed{t, p.read("generated.tf")}.says(`"_acme-challenge*"`).omits(`"live"`)
	require.Zero(t, p.writes(func() { p.declare(imports).apply().says("1 imported, 0 added, 0 changed").omits("Warning") }))
}

func TestAccExportedSetsImportWithoutAChange(t *testing.T) {
	p := startAcc(t)
	if p.own != nil {
		p.Set(and(untidy, domain+" TXT doubled")...)
		p.AddDomain("empty.example")
		p.Edit("empty.example", func(d *sandbox.Domain) { d.Records = nil })
		p.AddDomain("mixed.example")
		p.AddTo("mixed.example", "www 60 A 192.0.2.1", "www A 192.0.2.2")
		p.AddDomain("copies.example")
		p.AddTo("copies.example", "www 60 A 192.0.2.1", "www A 192.0.2.1")
	}
	name := uniqueName()
	p.putByHand(name+" 300 TXT exported ${text}", name+" AAAA 2001:db8::28")
	p.subcommand(and([]string{"export", "--format", "sets", "--dir", p.Dir}, sandboxOr(nil, []string{p.domain})...)...)
	printed{t, p.read(p.domain + ".tf")}.says(name, "exported $${text}", "2001:db8::28")
	if p.own != nil {
		for _, name := range []string{domain, "empty.example", "copies.example"} {
			printed{t, p.read(name + ".tf")}.says("record_sets = {")
		}
		printed{t, p.read("mixed.example.tf")}.says("records = [", "these differ")
	}
	p.run(and([]string{"fmt", "-check", p.domain + ".tf"}, sandboxOr([]string{"mixed.example.tf"}, nil)...)...)
	p.savePlan().says("to import, 0 to add, 0 to change, 0 to destroy")
	// The exported zone owns every record of the domain, so only a sandbox gets the apply.
	if p.own != nil {
		p.takesWrites(0, func() {
			p.run("apply", "saved").says("4 imported, 0 added, 0 changed, 0 destroyed")
			p.settled()
		})
	}
}
