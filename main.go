// Command terraform-provider-hover is the plugin that Terraform starts, and a
// tool with commands of its own. Run it with --help to list them.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/parentrun"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/provider"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
)

// version is set by the linker.
var version = "dev"

func main() {
	userdir.SetHomeIfUnset()
	args := os.Args[1:]
	switch {
	case slices.Equal(args, []string{"-debug"}) || slices.Equal(args, []string{"--debug"}):
		serve(provider.Options{}, tf6server.WithManagedDebug())
	case len(args) == 0 && os.Getenv("TF_PLUGIN_MAGIC_COOKIE") != "":
		serve(provider.Options{RunID: parentrun.ID, ServesOneRun: true})
	default:
		ctx, stop := signal.NotifyContext(context.Background(), cli.StopSignals()...)
		status := cli.Run(ctx, args, cli.Environment{
			Version: version, Clock: clock.System{}, Getenv: os.Getenv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
			ServesOneRun: true,
		})
		stop()
		os.Exit(status)
	}
}

// quietSDK stops the plugin libraries from writing trace logs that nobody asked
// for. The CLI would parse them and throw them away, which slows a large plan.
func quietSDK() {
	if !slices.ContainsFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_LOG") }) {
		_ = os.Setenv("TF_LOG_SDK", "off") // costs only time if it fails
	}
}

func serve(options provider.Options, serving ...tf6server.ServeOpt) {
	quietSDK()
	options.Version, options.Clock, options.Getenv = version, clock.System{}, os.Getenv
	server := func() tfprotov6.ProviderServer { return provider.NewServer(options) }
	if err := tf6server.Serve(provider.Address, server, serving...); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
