//go:build unix

package acceptance

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// fencedBlocks gives the language and the text of each code block of a guide.
func fencedBlocks(t *testing.T, guide string) (blocks [][2]string) {
	page, err := os.ReadFile("../../templates/guides/" + guide + ".md.tmpl")
	require.NoError(t, err)
	for _, match := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		blocks = append(blocks, [2]string{match[1], match[2]})
	}
	require.NotEmpty(t, blocks)
	return blocks
}

// TestTutorial does what each block says, and expects the output that follows it. The test's own sandbox stands in for the page's.
func TestTutorial(t *testing.T) {
	p := startBuilt(t, reusableCodes)
	p.putCommandsOnPath()
	require.NoError(t, os.Remove(filepath.Join(p.Dir, "versions.tf")))
	var output string
	for _, block := range fencedBlocks(t, "tutorial") {
		switch language, text := block[0], block[1]; language {
		case "terraform":
			p.declare(text)
		case "diff":
			side := func(own, other string) string {
				return regexp.MustCompile(`(?m)^[`+other+`].*\n|^[`+own+`]`).ReplaceAllString(text, "")
			}
			require.Contains(t, p.read("main.tf"), side("-", "+"))
			p.declare(strings.Replace(p.read("main.tf"), side("-", "+"), side("+", "-"), 1))
		case "shell":
			if strings.HasSuffix(text, " undo\n") { // without a terminal to ask at, it prints the command that agrees
				text = `eval "$(terraform-provider-hover undo 2>&1 | tail -n 1)"`
			}
			shell := p.Command(t.Context(), "sh", "-c", text)
			if strings.Contains(text, "login") || strings.Contains(text, "export") {
				shell.Dir = t.TempDir()
			}
			shell.Stdin = strings.NewReader("yes\n")
			printedText, _ := shell.CombinedOutput() // one plan is meant to fail, and its output tells
			output = string(printedText)
		case "text":
			printed{t, output}.says(strings.Split(text, "\n...\n")...)
		}
	}
	p.Holds("@ A 192.0.2.10", "www CNAME example.com", "@ MX 10 mx.example.net", "_dmarc TXT v=DMARC1; p=none")
}

func TestGuideToEditsInTheControlPanel(t *testing.T) {
	p := start(t)
	p.declare(zone(setMap("www A 192.0.2.1"))).apply()
	p.changeByHand("192.0.2.1", "192.0.2.9")
	p.run("plan").says(strings.Split(fencedBlocks(t, "control-panel-edits")[0][1], "\n\n")...)
	p.declare(zone(setMap("www A 192.0.2.9"))).settled().omits("Warning")
	p.declare(zone(`record_sets = {}`, `ignore = [{ name = "www" }]`)).apply().omits("outside Terraform")
	p.Holds("www A 192.0.2.9")
}
