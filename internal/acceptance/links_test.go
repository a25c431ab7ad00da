package acceptance

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// repositoryURL starts a link to one of the repository's files, as scripts/registry-links.sh writes it.
const repositoryURL = "https://github.com/terraformproviderhover/terraform-provider-hover/blob/main/"

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)|<a id="([^"]+)"`)
	notInAnchor := regexp.MustCompile(`[^a-z0-9_-]`)
	pages := []string{"../../README.md", "../../CHANGELOG.md", "../../CONTRIBUTING.md"}
	require.NoError(t, filepath.WalkDir("../../docs", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	}))
	for _, page := range pages {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target := page
			switch address := match[1]; {
			case strings.HasPrefix(address, repositoryURL):
				target = filepath.Join("../..", strings.TrimPrefix(address, repositoryURL))
			case strings.Contains(address, ":"):
				continue
			case address != "":
				target = filepath.Join(filepath.Dir(page), address)
				assert.False(t, breaksInRegistry(page, target), "%s links to %s, which would break in a registry. Run: make docs", page, address)
			}
			_, err := os.Stat(target)
			if !assert.NoError(t, err, page) || match[2] == "" {
				continue
			}
			linked, err := os.ReadFile(target)
			require.NoError(t, err)
			var anchors []string
			for _, h := range heading.FindAllStringSubmatch(string(linked), -1) {
				anchors = append(anchors, notInAnchor.ReplaceAllString(strings.ToLower(strings.ReplaceAll(h[1]+h[2], " ", "-")), ""))
			}
			assert.Contains(t, anchors, match[2], "%s links to %s", page, target)
		}
	}
}

// breaksInRegistry reports whether a registry publishes page, and a relative link from it to target fails there.
// Such a link works only between pages in the subfolders of docs/.
func breaksInRegistry(page, target string) bool {
	inSubfolder := regexp.MustCompile(`^\.\./\.\./docs/[^/]+/[^/]+\.md$`).MatchString
	page, target = filepath.ToSlash(page), filepath.ToSlash(target)
	return page == "../../docs/index.md" || inSubfolder(page) && !inSubfolder(target)
}
