package cli

import (
	"fmt"
	"strings"
)

// Reference gives the manual's page of commands, in Markdown. All that it says is their own help.
func Reference() string {
	var page strings.Builder
	page.WriteString("---\n# Generated from the commands' help by make docs.\n" +
		"page_title: \"Commands\"\nsubcategory: \"Reference\"\n---\n\n# Commands\n")
	fmt.Fprintf(&page, "\n```text\n%s```\n", usage())
	for _, c := range commands() {
		fmt.Fprintf(&page, "\n## %s\n\n```text\n%s\n\n%s\n```\n", c.name, c.usage(), c.help)
	}
	return page.String()
}
