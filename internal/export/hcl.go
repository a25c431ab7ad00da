// Package export writes an account's domains as Terraform configuration.
package export

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/zclconf/go-cty/cty"
)

var notInLabel = regexp.MustCompile(`[^a-z0-9-]`)

// HCL gives a domain's resources with their import blocks, and nothing else, so that it fits any root module.
func HCL(holding account.Live) string { return resources(holding, false) }

// Sets is HCL with the zone as record_sets, wherever that form can hold it.
func Sets(holding account.Live) string { return resources(holding, true) }

func resources(holding account.Live, asSets bool) string {
	var out strings.Builder
	writeZone(&out, holding.Name, record.Distinct(holding.Entries), asSets)
	if holding.DelegatedElsewhere() {
		writeNameservers(&out, holding.Domain)
	}
	return formatted(&out)
}

func formatted(out *strings.Builder) string { return string(hclwrite.Format([]byte(out.String()))) }

// Quote gives an HCL string in which nothing is interpreted.
func Quote(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

// label depends on the domain alone, so that it survives other domains coming and going.
func label(domain string) string {
	name := notInLabel.ReplaceAllString(domain, "_")
	if name == "" || name[0] < 'a' {
		return "_" + name
	}
	return name
}

func openResource(out *strings.Builder, resourceType, domain, importID string) {
	fmt.Fprintf(out, "import {\nto = %[1]s.%[2]s\nid = %[3]s\n}\n\nresource %[1]q %[2]q {\ndomain = %[4]s\n\n",
		resourceType, label(domain), Quote(importID), Quote(domain))
}

func writeZone(out *strings.Builder, domain string, records []record.Record, asSets bool) {
	records = slices.DeleteFunc(slices.Clone(records), IsChallenge)
	specs, ignore := ignoreUndeclarable(domain, records)
	declared := record.Filter(records, ignore.Owns)
	if mixed := record.MixedTTLs(declared); asSets && len(mixed) == 0 {
		openResource(out, "hover_dns_zone", domain, domain+"/record_sets"+ChallengesImportSuffix)
		writeRecordSets(out, domain, declared)
	} else {
		openResource(out, "hover_dns_zone", domain, domain+ChallengesImportSuffix)
		if asSets {
			out.WriteString("# This zone has records, since record_sets gives a name and type one TTL, and these differ:\n")
			for _, r := range mixed {
				fmt.Fprintf(out, "#   %s (ttl %d)\n", r, r.TTL)
			}
		}
		writeRecords(out, domain, declared)
	}

	writeComment(out, "Hover holds records that cannot be declared as they are. The zone leaves these alone:", records, ignore.Covers)
	out.WriteString("\n# Certificate challenges come and go with each renewal, so the zone leaves them alone.\n")
	writeList(out, "ignore", RuleLines(slices.Insert(specs, 0, ChallengeRule())))
	unwritable := func(r record.Record) bool { return !record.Writable(r.Type) }
	writeComment(out, "The zone leaves alone these types, which it cannot write:", records, unwritable)
	out.WriteString("}\n")
}

func writeRecords(out *strings.Builder, domain string, records []record.Record) {
	var lines []string
	for _, r := range records {
		spec, ttl := r.Spec(domain), ""
		if r.TTL != record.DefaultTTL {
			ttl = fmt.Sprintf(", ttl = %d", r.TTL)
		}
		lines = append(lines, fmt.Sprintf("{ name = %s, type = %s, content = %s%s }",
			Quote(spec.Name), Quote(spec.Type), Quote(spec.Content), ttl))
	}
	writeList(out, "records", lines)
}

func writeNameservers(out *strings.Builder, info hover.Domain) {
	invalid := func(host string) bool { _, err := record.ParseHost(host); return err != nil }
	if n := len(info.Nameservers); n < hover.MinNameservers || n > hover.MaxNameservers || slices.ContainsFunc(info.Nameservers, invalid) {
		fmt.Fprintf(out, "\n# hover_nameservers cannot declare this delegation as it is: %+q\n", info.Nameservers)
		return
	}
	out.WriteString("\n")
	openResource(out, "hover_nameservers", info.Name, info.Name)
	var lines []string
	for _, host := range info.Nameservers {
		lines = append(lines, Quote(host))
	}
	writeList(out, "nameservers", lines)
	out.WriteString("}\n")
}

func writeList(out *strings.Builder, name string, elements []string) {
	if len(elements) == 0 {
		fmt.Fprintf(out, "%s = []\n", name)
		return
	}
	fmt.Fprintf(out, "%s = [\n%s,\n]\n", name, strings.Join(elements, ",\n"))
}

// writeComment lists the chosen records, if there are any.
func writeComment(out *strings.Builder, heading string, records []record.Record, chosen func(record.Record) bool) {
	if slices.ContainsFunc(records, chosen) {
		fmt.Fprintf(out, "\n# %s\n", heading)
	}
	for _, r := range records {
		if chosen(r) {
			fmt.Fprintf(out, "#   %s\n", r)
		}
	}
}

// RuleLines spells ignore rules as HCL objects. Each rule must have a type.
func RuleLines(specs []record.RuleSpec) (lines []string) {
	for _, spec := range specs {
		name := ""
		if spec.Name != nil {
			name = "name = " + Quote(*spec.Name) + ", "
		} else if spec.NameGlob != nil {
			name = "name_glob = " + Quote(*spec.NameGlob) + ", "
		}
		lines = append(lines, fmt.Sprintf("{ %stype = %s }", name, Quote(*spec.Type)))
	}
	return lines
}
