package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
	"github.com/stretchr/testify/require"
)

// exportedFiles gives the text of each file in a folder, by name.
func exportedFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		files[entry.Name()] = string(text)
	}
	return files
}

func TestExportToAFolder(t *testing.T) {
	h := sandboxtest.Start(t)
	h.AddDomain("sub.example.com")
	dir := filepath.Join(t.TempDir(), "new", "export")
	run(t, h, "", "export", "--dir", dir, "--format", "zone").ends(t, 0, "Wrote "+filepath.Join(dir, "sub.example.com.zone"))

	h.Set("@ TXT grüße")
	h.TakeHistory()
	got := run(t, h, "", "export", "--dir", dir, "--format", "zone")
	require.Empty(t, got.stdout)
	require.Equal(t, sandboxtest.Traffic{Reads: 2}, h.Traffic())
	run(t, h, "", "export", "example.com", "--settings", "--dir", dir).ends(t, 0, "")

	files := exportedFiles(t, dir)
	require.Equal(t, map[string]string{
		"example.com.zone":     run(t, h, "", "export", "--format", "zone", "example.com").stdout,
		"sub.example.com.zone": run(t, h, "", "export", "--format", "zone", "sub.example.com").stdout,
		"example.com.tf":       run(t, h, "", "export", "--settings", "example.com").stdout,
	}, files)

	for _, text := range []string{files["example.com.zone"], run(t, h, "", "export", "--format", "zone").stdout} {
		parsed, err := zonefile.Parse(text, sandboxtest.Domain)
		require.NoError(t, err)
		require.Equal(t, recordtest.Records("@ TXT grüße"), parsed)
	}

	h.Always("GET /api/control_panel/forwards", sandbox.Respond(503, ""))
	h.Set()
	run(t, h, "", "export", "--settings", "--dir", dir).ends(t, 1, "nothing was exported, since the forward of example.com")
	require.Equal(t, files, exportedFiles(t, dir))
}

func TestExportReplacesOnlyWhatCanBeSpared(t *testing.T) {
	h := sandboxtest.Start(t)
	h.AddDomain("example.org")
	exported := func(format, domain string) string { return run(t, h, "", "export", "--format", format, domain).stdout }
	// Every release has started its zone files like this.
	const released = "; Hover does not list SOA and apex NS records. A name server needs them added.\n" +
		"$ORIGIN example.com.\n$TTL 900\nold 900 IN A 192.0.2.9\n"
	const oldHost = "$ORIGIN example.com.\n$TTL 900\nonly 900 IN A 192.0.2.9\n"
	asOnWindows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	for name, test := range map[string]struct {
		format, text string
		stays        bool
	}{
		"the same configuration":    {"hcl", exported("hcl", example), false},
		"the same, from Windows":    {"sets", asOnWindows(exported("sets", example)), false},
		"an edited configuration":   {"sets", exported("sets", example) + "# mine\n", true},
		"the other format":          {"hcl", exported("sets", example), true},
		"an earlier export":         {"zone", released, false},
		"one from Windows":          {"zone", asOnWindows(released), false},
		"the old host's zone":       {"zone", oldHost, true},
		"that, and then an export":  {"zone", oldHost + released, true},
		"another domain's export":   {"zone", exported("zone", "example.org"), true},
		"an export of more domains": {"zone", released + exported("zone", "example.org"), true},
	} {
		t.Run(name, func(t *testing.T) {
			dir, extension := t.TempDir(), ".tf"
			if test.format == "zone" {
				extension = ".zone"
			}
			path := filepath.Join(dir, example+extension)
			require.NoError(t, os.WriteFile(path, []byte(test.text), 0o600))
			other := exported(test.format, "example.org")

			got := run(t, h, "", "export", "--format", test.format, "--dir", dir)
			if test.stays {
				got.ends(t, 1, path+" was left as it is")
				require.Equal(t, map[string]string{example + extension: test.text, "example.org" + extension: other}, exportedFiles(t, dir))
				got = run(t, h, "", "export", "--format", test.format, "--dir", dir, "--force")
			}
			got.ends(t, 0, "Wrote "+path)
			require.Equal(t, map[string]string{example + extension: exported(test.format, example), "example.org" + extension: other},
				exportedFiles(t, dir))
		})
	}
}

func TestExportLeavesAFileThatItCannotRead(t *testing.T) {
	h, dir := sandboxtest.Start(t), t.TempDir()
	link := filepath.Join(dir, "example.com.zone")
	require.NoError(t, os.Symlink("on-a-disk-that-is-not-mounted", link))
	run(t, h, "", "export", "--format", "zone", "--dir", dir).ends(t, 1, "was left as it is, since it cannot be read")
	_, err := os.Readlink(link)
	require.NoError(t, err)
}

func TestExportStaysInItsFolder(t *testing.T) {
	h := sandboxtest.Start(t)
	h.AddDomain("../outside.example")
	parent := t.TempDir()
	dir := filepath.Join(parent, "export")
	run(t, h, "", "export", "--dir", dir).ends(t, 1, `Hover lists "../outside.example", which cannot name a file`)
	require.NoFileExists(t, filepath.Join(parent, "outside.example.tf"))
	require.Len(t, exportedFiles(t, dir), 1)

	run(t, h, "", "export", "example.com", "--dir", filepath.Join(dir, "example.com.tf")).ends(t, 1, "was not written; check --dir")
}

func TestExportRefusesFlagsThatMakeNoSense(t *testing.T) {
	h := sandboxtest.Start(t)
	run(t, h, "", "export", "--dir", "").ends(t, 2, "name a folder")
	run(t, h, "", "export", "--force").ends(t, 2, "name that with --dir")
	run(t, h, "", "export", "--format", "json").ends(t, 2, "choose sets, hcl or zone")
	require.Empty(t, h.TakeHistory())
}

func TestExportPrintsTheMissingProviderBlock(t *testing.T) {
	h := sandboxtest.Start(t)
	dir := t.TempDir()
	require.NotContains(t, run(t, h, "", "export", "--dir", dir, "--format", "zone").stderr, "required_providers")
	_, block, found := strings.Cut(run(t, h, "", "export", "--dir", dir).stderr, "that you have:")
	require.True(t, found)
	require.Contains(t, block, `source = "terraform.local/community/hover"`)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "versions.tf"), []byte(block), 0o600))
	require.NotContains(t, run(t, h, "", "export", "--dir", dir).stderr, "required_providers")
}

func TestExportedForwardHasNoPassword(t *testing.T) {
	h := sandboxtest.Start(t)
	h.Edit(example, func(d *sandbox.Domain) { d.Forward = "https://me:hunter2@example.net/" })
	require.Contains(t, run(t, h, "", "export", "--format", "zone", "--settings").stdout, `forward = "https://example.net/"`)
}
