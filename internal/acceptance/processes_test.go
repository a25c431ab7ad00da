package acceptance

import (
	"fmt"
	"testing"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// Each alias and each workspace is a process of its own. The latency makes them overlap.

func TestAliasesTakeTurnsAtADefault(t *testing.T) {
	p := startBuilt(t)
	p.SetLatency(50 * time.Millisecond)
	p.declare(`provider "hover" { alias = "one" }`, `provider "hover" { alias = "two" }`,
		single("one", "@ A 192.0.2.1", "provider = hover.one"), single("two", "@ A 192.0.2.2", "provider = hover.two")).apply()
	p.Holds("@ A 192.0.2.1", "@ A 192.0.2.2", "* A "+sandbox.ParkingAddress, "@ MX "+sandbox.HoverMail)
	p.settled()
}

func TestWorkspacesMakeOneCopy(t *testing.T) {
	p := startBuilt(t)
	p.Set()
	p.SetLatency(200 * time.Millisecond)
	p.declare(single("token", token))
	var applies errgroup.Group
	for i := range 3 {
		applies.Go(func() error {
			_, err := p.Run(t.Context(), "apply", "-auto-approve", fmt.Sprintf("-state=%d.tfstate", i))
			return err
		})
	}
	require.NoError(t, applies.Wait())
	p.Holds(token)
}
