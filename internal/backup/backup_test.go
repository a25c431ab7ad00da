package backup

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
)

const (
	domain = "example.com"
	day    = 24 * time.Hour
)

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	}
}

func open(t *testing.T, dir string, clk clock.Clock) *Store {
	t.Helper()
	store, err := Open(dir, "key", environment(), clk)
	require.NoError(t, err)
	return store
}

func save(t *testing.T, store *Store, origin string) string {
	t.Helper()
	path, err := store.Save(Point{Domain: domain, Origin: origin})
	require.NoError(t, err)
	return path
}

func oldestFirst(t *testing.T, store *Store) (paths []string) {
	t.Helper()
	files, err := store.List(domain)
	require.NoError(t, err)
	for _, file := range slices.Backward(files) {
		paths = append(paths, file.Path)
	}
	return paths
}

func written(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.zone")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

var formatOne = Point{
	Domain: domain, Time: clock.NewFake().Now(), Origin: journal.OriginRestore, Nameservers: []string{"ns1.hover.com", "ns2.hover.com"},
	Settings: []Setting{{"locked", "true"}, {"whois_privacy", "unknown"}},
	Records: recordtest.Records("@ 300 A 192.0.2.1", `@ CAA 0 issue "ca.example.net"`,
		"@ MX 10 mx.example.net", `@ TXT café "quoted" back\slash; (x)`,
		"* AAAA 2001:db8::1", "_sip._tcp SRV 10 5 5060 sip.example.net", "old A not an address\n$INCLUDE other", "www 3600 CNAME example.com"),
	Added: recordtest.Records("blog 300 A 192.0.2.7"),
}

// The fixture is what a release stored. Never edit it.
func TestFormatOneOpens(t *testing.T) {
	stored, err := os.ReadFile("testdata/format-1.zone")
	require.NoError(t, err)
	text := strings.ReplaceAll(string(stored), "\r\n", "\n")
	assert.Equal(t, text, formatOne.text(), "a change to what is written needs a thought for older readers")

	windows := strings.ReplaceAll(text, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	variants := []string{text, "\ufeff" + windows, wide, strings.ReplaceAll(text, "\n", "\r"), "; a later key: passed over\n" + text}
	for _, saved := range variants {
		point, err := Read(written(t, saved), domain)
		require.NoError(t, err)
		assert.Equal(t, formatOne, point)
	}
}

func TestWhatIsNotThisDomainsPoint(t *testing.T) {
	text := formatOne.text()
	for saved, says := range map[string]string{
		"":                    "lacks the comments",
		"www A 192.0.2.1\n":   "lacks the comments",
		text + "www A nope\n": "line 22",
		strings.ReplaceAll(text, domain, "example.org"):    `line 2: this is a restore point of "example.org"`,
		strings.Replace(text, "format: 1", "format: 2", 1): "use a newer release",
		strings.Replace(text, `"blog"`, "blog", 1):         `line 11: the "added afterwards" comment is damaged`,
	} {
		_, err := Read(written(t, saved), domain)
		assert.ErrorContains(t, err, says)
	}
}

func TestAnExportGivesWhatItOnlyNotes(t *testing.T) {
	held := recordtest.Records("www A 192.0.2.1", "old A not an address")
	point, kind, err := ReadAny(written(t, zonefile.Format(domain, held)), domain)
	require.NoError(t, err)
	assert.Equal(t, ExportFile, kind)
	assert.Equal(t, held, point.Records)
}

func TestEveryRecordComesBack(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		`"`, `\`, ";", "(", ")", " ", "\t", "\n", "\r", "\x00", "\u00a0", "\ufeff",
		"é", "$ORIGIN x.", "; domain: x", "a", "10 ", `\065`, strings.Repeat("k", 254),
	})
	odd := rapid.Map(rapid.SliceOfN(pieces, 1, 6), func(drawn []string) string { return strings.Join(drawn, "") })
	rapid.Check(t, func(t *rapid.T) {
		text := record.FromHover(record.Spec{
			Name: "odd", Type: record.TXT, Content: odd.Draw(t, "text"), TTL: rapid.Int64Range(1, record.MaxTTL).Draw(t, "ttl"),
		})
		other := record.FromHover(record.Spec{
			Name: odd.Draw(t, "name"), Type: rapid.SampledFrom([]string{"A", "MX", "CAA", "TXT"}).Draw(t, "type"), Content: odd.Draw(t, "content"),
		})
		held := append(recordtest.Untidy().Draw(t, "zone"), text, other)
		point, err := parsePoint(Point{Domain: domain, Records: held, Nameservers: []string{odd.Draw(t, "nameserver")}}.text(), domain)
		require.NoError(t, err)
		require.ElementsMatch(t, held, point.Records)
		require.Equal(t, text.Content != "", zonefile.Restorable(domain, text), "%q", text.Content)
	})
}

func TestTheFolder(t *testing.T) {
	root := t.TempDir()
	below := func(parts ...string) string {
		return filepath.Join(root, filepath.Join(parts...), "terraform-provider-hover", "restore-points")
	}
	home := environment("HOME", root, "APPDATA", filepath.Join(root, "Roaming"), "XDG_STATE_HOME", "relative")
	assert.Equal(t, below(".local", "state"), defaultDir("linux", home))
	assert.Equal(t, below("Library", "Application Support"), defaultDir("darwin", home))
	assert.Equal(t, below("Roaming"), defaultDir("windows", home))
	assert.Equal(t, below(), defaultDir("linux", environment("XDG_STATE_HOME", root)))

	fromVariable := environment(DirVariable, filepath.Join(root, "variable"))
	for setting, want := range map[string]string{"": "variable", filepath.Join(root, "argument"): "argument"} {
		store, err := Open(setting, "key", fromVariable, clock.NewFake())
		require.NoError(t, err)
		assert.NoDirExists(t, filepath.Join(root, want))
		path := save(t, store, journal.OriginTerraform)
		assert.Equal(t, filepath.Join(root, want, "key", domain), filepath.Dir(path))
		if info, err := os.Stat(path); assert.NoError(t, err) && runtime.GOOS != "windows" {
			assert.Equal(t, os.FileMode(0o600), info.Mode())
		}
	}

	off := open(t, " OFF ", clock.NewFake())
	assert.Empty(t, save(t, off, journal.OriginTerraform))
	assert.Empty(t, oldestFirst(t, off))
}

func TestAFailedSaveSaysWhoChoseTheFolder(t *testing.T) {
	unwritable := filepath.Join(written(t, ""), "below")
	for _, c := range []struct {
		setting, state, domain string
		named                  bool
	}{{unwritable, "", domain, true}, {"", unwritable, domain, false}, {"", "", domain, false}, {t.TempDir(), "", "../example.com", true}} {
		store, err := Open(c.setting, "key", environment("XDG_STATE_HOME", c.state), clock.NewFake())
		require.NoError(t, err)
		_, err = store.Save(Point{Domain: c.domain, Origin: journal.OriginTerraform})
		unsaved, typed := errors.AsType[*SaveError](err)
		require.True(t, typed, err)
		assert.Equal(t, c.named, unsaved.Named)
	}
}

func TestNamesSortAsThePointsWereSaved(t *testing.T) {
	dir, ahead, behind := t.TempDir(), clock.NewFake(), clock.NewFake()
	ahead.Advance(time.Hour)
	var saved []string
	for _, origin := range []string{journal.OriginTerraform, journal.OriginRestore, journal.OriginDoctor} {
		saved = append(saved, save(t, open(t, dir, ahead), origin), save(t, open(t, dir, behind), origin))
	}
	assert.Equal(t, saved, oldestFirst(t, open(t, dir, behind)))
	newest, err := Read(saved[5], domain)
	require.NoError(t, err)
	assert.Equal(t, behind.Now(), newest.Time)

	var processes sync.WaitGroup
	for range 20 {
		store := open(t, dir, ahead)
		processes.Go(func() {
			_, err := store.Save(Point{Domain: domain, Origin: journal.OriginTerraform})
			assert.NoError(t, err)
		})
	}
	processes.Wait()
	assert.Len(t, oldestFirst(t, open(t, dir, behind)), 26)
}

func TestNinetyDaysAndTheNewestFiftyAreKept(t *testing.T) {
	clk := clock.NewFake()
	store := open(t, t.TempDir(), clk)
	saveMany := func(n int, origin string) (paths []string) {
		for range n {
			paths = append(paths, save(t, store, origin))
		}
		return paths
	}
	oldHooks, applies := saveMany(3, journal.OriginPresent), saveMany(52, journal.OriginTerraform)
	foreign := []string{strings.Replace(applies[0], ".zone", " copy.zone", 1), filepath.Join(filepath.Dir(applies[0]), "0-mine.zone")}
	for _, path := range foreign {
		require.NoError(t, os.WriteFile(path, []byte(formatOne.text()), 0o600))
	}

	clk.Advance(90 * day)
	hooks := saveMany(60, journal.OriginDDNS)
	assert.Equal(t, slices.Concat(oldHooks, applies, hooks), oldestFirst(t, store))

	clk.Advance(day)
	hooks = append(hooks, saveMany(1, journal.OriginCleanup)...)
	assert.Equal(t, slices.Concat(applies[2:], hooks), oldestFirst(t, store), "hooks push out no point of an apply")

	clk.Advance(365 * day)
	hooks = append(hooks, saveMany(1, journal.OriginDDNS)...)
	assert.Equal(t, slices.Concat(applies[2:], hooks[12:]), oldestFirst(t, store))
	for _, path := range foreign {
		assert.FileExists(t, path)
	}
}

func TestKeptNotesAreTakenOnceAndPruned(t *testing.T) {
	clk := clock.NewFake()
	store := open(t, t.TempDir(), clk)
	old, recent := KeptNote{Object: "../old"}, KeptNote{Object: "recent"}
	require.NoError(t, store.NoteKept(old, Kept{"a", "x"}))
	clk.Advance(keptFor)
	require.NoError(t, errors.Join(store.NoteKept(recent, Kept{"b", "x"}), store.NoteKept(recent, Kept{"c", "y"})))
	runs, err := store.Runs()
	require.NoError(t, err)
	require.Empty(t, runs)
	require.Equal(t, 1, store.FreeKeptNumber(old.Object))

	clk.Advance(day)
	require.NoError(t, store.NewJournal(journal.Start{ID: NewID(), Origin: journal.OriginTerraform}).Note())
	require.Empty(t, store.TakeKept(old))
	require.Equal(t, []Kept{{"b", "x"}, {"c", "y"}}, store.TakeKept(recent))
	require.Empty(t, store.TakeKept(recent))
}

func TestRunIsStillGoingWhileItsJournalIsLocked(t *testing.T) {
	store, ended := open(t, t.TempDir(), clock.NewFake()), make(chan struct{})
	store.LockJournals(ended)
	j := store.NewJournal(journal.Start{ID: NewID(), Origin: journal.OriginRestore})
	require.NoError(t, j.Note())
	runs, err := store.Runs()
	require.NoError(t, err)
	require.True(t, runs[0].StillGoing)

	close(ended)
	next := journalLock(j.path, os.O_RDONLY)
	require.NoError(t, errors.Join(next.Lock(), next.Close())) // it waits for the release
	runs, err = store.Runs()
	require.NoError(t, err)
	require.False(t, runs[0].StillGoing)
}
