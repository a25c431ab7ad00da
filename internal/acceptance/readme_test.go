package acceptance

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadmeShowsARealPlan(t *testing.T) {
	p := start(t)
	readme, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	fenced := func(language string) string {
		return regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(string(readme))[1]
	}
	require.NoError(t, p.Write("versions.tf", ""))
	p.declare(fenced("terraform")).apply()
	p.declare(strings.Replace(fenced("terraform"), "p=none", "p=rejct", 1)).run("plan").says(strings.Split(fenced("text"), "\n\n")...)
}
