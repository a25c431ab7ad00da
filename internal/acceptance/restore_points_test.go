package acceptance

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
)

// pointsBelow gives the points of the domain, oldest first.
func (p *project) pointsBelow(dir string) (points []backup.Point) {
	p.t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*", domain, "*"))
	require.NoError(p.t, err)
	for _, path := range paths {
		point, err := backup.Read(path, domain)
		require.NoError(p.t, err)
		points = append(points, point)
	}
	return points
}

func (p *project) restorePoints() []backup.Point { return p.pointsBelow(p.Vars[backup.DirVariable]) }

func backingUpTo(dir string) string {
	return fmt.Sprintf("provider \"hover\" {\nbackup_dir = %q\n}\n", dir)
}

func TestARunSavesOnePointBeforeItsFirstWrite(t *testing.T) {
	p := startInRealTime(t)
	before := []string{`@ CAA 0 issue "ca.example.net"`, "@ 3600 MX 10 mx.example.net", `@ TXT a "quoted"; é\`}
	p.Set(before...)
	adopted := single("mail", before[1])
	p.declare(adopted, settings("locked = false")).apply()
	p.declare(adopted, settings("locked = false"), singles(hosts(3)...)).run("plan")
	require.Empty(t, p.restorePoints(), "no record was written")

	require.Equal(t, 3, p.writes(func() { p.apply() }))
	points := p.restorePoints()
	require.Len(t, points, 1)
	require.Equal(t, recordtest.Records(before...), points[0].Records)
	require.Equal(t, journal.OriginTerraform, points[0].Origin)
	require.ElementsMatch(t, hoverPair, points[0].Nameservers)
	require.Contains(t, points[0].Settings, backup.Setting{Name: "locked", Value: "false"})

	p.declare(adopted, settings("locked = false"), singles(hosts(3)...), nameservers(elsewhere)).apply()
	p.isDelegatedTo(elsewhere)
	points = p.restorePoints()
	require.Len(t, points, 2)
	require.ElementsMatch(t, hoverPair, points[1].Nameservers)
	require.Equal(t, recordtest.Records(and(before, hosts(3)...)...), points[1].Records)
}

func TestWherePointsGo(t *testing.T) {
	p := start(t)
	p.Set()
	p.signIn()
	unwritable := filepath.Join(p.Dir, "versions.tf", "below") // even for root
	step := 0
	change := func(more ...string) *project {
		step++
		return p.declare(append(more, zone(records(fmt.Sprintf("www A 192.0.2.%d", step))))...)
	}
	change(backingUpTo("off")).apply()
	withoutAPoint := p.traffic(func() { change(backingUpTo("off")).apply().omits("Warning") })
	require.Empty(t, p.restorePoints())

	named := t.TempDir()
	require.Equal(t, withoutAPoint, p.traffic(func() { change(backingUpTo(named)).apply().omits("Warning") }), "a point costs no request")
	require.Len(t, p.pointsBelow(named), 1)
	require.Empty(t, p.restorePoints(), "the argument comes before the variable")

	p.Vars[backup.DirVariable] = unwritable
	require.Zero(t, p.writes(func() { change(nameservers(elsewhere)).applyFails().says("restore point", "HOVER_BACKUP_DIR") }))
	p.Holds("www A 192.0.2.3")
	p.isDelegatedTo(hoverPair)

	delete(p.Vars, backup.DirVariable)
	p.Vars["XDG_STATE_HOME"] = unwritable
	warned := change().apply().says("Warning: This apply cannot be undone", "no restore point was saved")
	require.Equal(t, 1, strings.Count(warned.text, "Warning"))
	p.Holds("www A 192.0.2.5")

	p.Vars["XDG_STATE_HOME"] = t.TempDir()
	change().apply().omits("Warning")
	require.Len(t, p.pointsBelow(filepath.Join(p.Vars["XDG_STATE_HOME"], "terraform-provider-hover", "restore-points")), 1)
	require.Equal(t, sandboxtest.Traffic{Reads: 2}, p.traffic(func() { p.settled() }))
}
