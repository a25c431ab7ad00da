// Command demo shows the provider at work on the sandbox, through a real CLI.
// It runs from the root of the repository, and leaves nothing behind.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/workspace"
)

const (
	domain  = "example.com"
	example = "examples/guides/static-site/main.tf"
)

var mailHosts = regexp.MustCompile(`(?m)^.*MX".*\n`)

type demo struct {
	ctx   context.Context
	hover *sandbox.Server
	// binary is the provider, which is also the command.
	binary string
	*workspace.Workspace
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "The demo failed:", err)
		os.Exit(1)
	}
	heading("Done. The sandbox is stopped and its files are gone. The configuration was " + example)
}

func run(ctx context.Context) (err error) {
	config, err := os.ReadFile(example)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "hover-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	heading("Building the provider and starting the sandbox, with a fresh " + domain)
	d := demo{ctx: ctx}
	d.hover, err = sandbox.Start(sandbox.Options{Domains: []string{domain}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.hover.Close()) }()
	mirror := workspace.Mirror{Dir: filepath.Join(dir, "mirror")}
	d.Workspace, err = workspace.New(dir, mirror, d.hover.Env())
	if err != nil {
		return err
	}
	d.binary = mirror.Binary()
	if info, err := os.Stdout.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		d.Env["TF_CLI_ARGS"] = "-no-color"
	}
	if err := errors.Join(mirror.Build(ctx), d.Write("main.tf", string(config))); err != nil {
		return err
	}

	for _, step := range []func() error{
		d.cli("init"), d.cli("plan", "-out=site.plan"), d.cli("apply", "-compact-warnings", "site.plan"), d.askDNS,
		d.meddle, d.askDNS,
		d.cli("plan", "-out=repair.plan"), d.cli("apply", "repair.plan"), d.askDNS,
		d.declare("A bad merge drops the mail hosts", mailHosts.ReplaceAllString(string(config), "")),
		d.label("bad-merge"), d.cli("apply", "-auto-approve", "-compact-warnings"), d.askDNS,
		d.command("history"), d.command("undo", "--label", "bad-merge", "--yes"), d.askDNS,
		d.declare("The merge is reverted", string(config)), d.cli("plan", "-detailed-exitcode"),
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func heading(text string) { fmt.Printf("\n==> %s\n", text) }

func (d demo) declare(what, config string) func() error {
	return func() error {
		heading(what)
		return d.Write("main.tf", config)
	}
}

func (d demo) label(text string) func() error {
	return func() error {
		heading("export HOVER_RUN_LABEL=" + text)
		d.Env["HOVER_RUN_LABEL"] = text
		return nil
	}
}

func (d demo) cli(args ...string) func() error { return d.show(d.CLI, args) }

func (d demo) command(args ...string) func() error { return d.show(d.binary, args) }

func (d demo) show(program string, args []string) func() error {
	return func() error {
		heading(filepath.Base(program) + " " + strings.Join(args, " "))
		cmd := d.Command(d.ctx, program, args...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		// Killing the CLI would leave the provider running.
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
		return cmd.Run()
	}
}

func (d demo) askDNS() error {
	heading("Asking the sandbox's name server at " + d.hover.DNSAddr())
	for _, set := range []record.SetKey{{Name: "@", Type: "A"}, {Name: "www", Type: "CNAME"}, {Name: "@", Type: "MX"}} {
		answer, err := dnsclient.Client{}.Ask(d.ctx, d.hover.DNSAddr(), domain, set)
		if err != nil {
			return err
		}
		if len(answer.Records) == 0 {
			fmt.Printf("%-16s has no %s record\n", record.Record{Name: set.Name}.FQDN(domain)+".", set.Type)
		}
		for _, r := range answer.Records {
			fmt.Printf("%-16s %4d IN %-5s %s\n", r.FQDN(domain)+".", r.TTL, r.Type, r.Content)
		}
	}
	return nil
}

func (d demo) meddle() error {
	heading("Someone changes the site's address in the control panel, outside Terraform")
	d.hover.Edit(domain, func(held *sandbox.Domain) {
		for i, r := range held.Records {
			if r.Name == "@" && r.Type == "A" {
				held.Records[i].Content = "203.0.113.66"
			}
		}
	})
	return nil
}
