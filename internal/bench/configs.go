//go:build unix

package main

import (
	"fmt"
	"strings"
)

const maxDomains = 10

var ways = []struct {
	name   string
	config func(domains, recordsEach int) string
}{{"as resources", asResources}, {"as a zone", asZones}}

func domainName(i int) string { return fmt.Sprintf("site%d.example", i) }

func address(i int) string { return fmt.Sprintf("10.0.%d.%d", i/256, i%256) }

func builtIn(n int) string {
	var config strings.Builder
	for i := range n {
		fmt.Fprintf(&config, "resource \"terraform_data\" \"r%d\" {\ninput = %q\n}\n", i, address(i))
	}
	return config.String()
}

func asResources(domains, recordsEach int) string {
	var config strings.Builder
	for i := range domains * recordsEach {
		fmt.Fprintf(&config, "resource \"hover_dns_record\" \"r%d\" {\ndomain = %q\nname = \"host%[1]d\"\ntype = \"A\"\ncontent = %[3]q\n}\n",
			i, domainName(i/recordsEach), address(i))
	}
	return config.String()
}

func asZones(domains, recordsEach int) string {
	var config strings.Builder
	for d := range domains {
		fmt.Fprintf(&config, "resource \"hover_dns_zone\" \"z%d\" {\ndomain = %q\nrecords = [\n", d, domainName(d))
		for i := range recordsEach {
			fmt.Fprintf(&config, "{ name = \"host%d\", type = \"A\", content = %q },\n", i, address(i))
		}
		config.WriteString("]\n}\n")
	}
	return config.String()
}
