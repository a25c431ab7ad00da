package cli

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReferenceHasEachCommandsHelpAndFlags(t *testing.T) {
	page := Reference()
	for _, c := range commands() {
		var help strings.Builder
		require.Zero(t, Run(t.Context(), []string{c.name, "--help"}, Environment{Stdout: &help}))
		require.Contains(t, page, "## "+c.name+"\n\n```text\n"+help.String()+"```\n")

		flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
		c.prepare(flags)
		flags.VisitAll(func(f *flag.Flag) { require.Contains(t, help.String(), "--"+f.Name, c.name) })
	}
}
