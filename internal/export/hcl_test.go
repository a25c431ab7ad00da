package export_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

func TestHCL(t *testing.T) {
	holding := account.Live{
		Domain: hover.Domain{Name: "1st.example", Nameservers: []string{"a.example.net", "b.example.net"}},
		Entries: recordtest.Entries(recordtest.Records(
			"www 300 A 192.0.2.1", "www A 192.0.2.1", `@ TXT "a" ${b}`, "bad MX nonsense", `@ CAA 0 issue "ca.example.net"`,
		)),
	}
	require.Equal(t, `import {
  to = hover_dns_zone._1st_example
  id = "1st.example/ignore_acme"
}

resource "hover_dns_zone" "_1st_example" {
  domain = "1st.example"

  records = [
    { name = "@", type = "TXT", content = "\"a\" $${b}" },
    { name = "www", type = "A", content = "192.0.2.1", ttl = 300 },
  ]

  # Hover holds records that cannot be declared as they are. The zone leaves these alone:
  #   bad MX nonsense

  # Certificate challenges come and go with each renewal, so the zone leaves them alone.
  ignore = [
    { name_glob = "_acme-challenge*", type = "TXT" },
    { name = "bad", type = "MX" },
  ]

  # The zone leaves alone these types, which it cannot write:
  #   @ CAA 0 issue "ca.example.net"
}

import {
  to = hover_nameservers._1st_example
  id = "1st.example"
}

resource "hover_nameservers" "_1st_example" {
  domain = "1st.example"

  nameservers = [
    "a.example.net",
    "b.example.net",
  ]
}
`, export.HCL(holding))
}

// evaluate gives the elements of one of the zone's lists.
func evaluate(t *rapid.T, zone *hclsyntax.Body, name string) (elements []map[string]cty.Value) {
	if zone.Attributes[name] == nil {
		return nil
	}
	list, diags := zone.Attributes[name].Expr.Value(nil)
	require.False(t, diags.HasErrors(), diags)
	for _, element := range list.AsValueSlice() {
		elements = append(elements, element.AsValueMap())
	}
	return elements
}

func TestEveryRecordIsDeclaredExactlyOrIgnored(t *testing.T) {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "B", ".", "example.com", " ", "$", "%", "{", "}", "${", "%{", `"`, `\`, "\n", "#", "/*", "*", "[", "é", "e\u0301", "\u2028",
	}), 0, 6), func(parts []string) string { return strings.Join(parts, "") })
	stored := rapid.Custom(func(t *rapid.T) record.Record {
		return record.FromHover(record.Spec{
			Name: rapid.OneOf(rapid.Just("www"), text).Draw(t, "name"), Content: text.Draw(t, "content"), TTL: record.DefaultTTL,
			Type: rapid.SampledFrom([]string{"TXT", "TXT", "CNAME", "CAA"}).Draw(t, "type"),
		})
	})
	rapid.Check(t, func(t *rapid.T) {
		entries := recordtest.Entries(rapid.SliceOfN(stored, 0, 4).Draw(t, "records"))
		exported := export.HCL(account.Live{Domain: hover.Domain{Name: "example.com"}, Entries: entries})
		file, diags := hclsyntax.ParseConfig([]byte(exported), "", hcl.InitialPos)
		require.False(t, diags.HasErrors(), diags)
		zone := file.Body.(*hclsyntax.Body).Blocks[1].Body

		var ignore record.Ignore
		for _, fields := range evaluate(t, zone, "ignore") {
			optional := func(name string) *string {
				if value, given := fields[name]; given {
					return new(value.AsString())
				}
				return nil
			}
			spec := record.RuleSpec{Name: optional("name"), NameGlob: optional("name_glob"), Type: optional("type")}
			rule, err := record.ParseRule("example.com", spec)
			require.NoError(t, err)
			ignore = append(ignore, rule)
		}
		var declared []record.Record
		for _, fields := range evaluate(t, zone, "records") {
			r, err := record.Parse("example.com", record.Spec{
				Name: fields["name"].AsString(), Type: fields["type"].AsString(), Content: fields["content"].AsString(), TTL: record.DefaultTTL,
			})
			require.NoError(t, err)
			declared = append(declared, r)
		}
		require.Empty(t, record.CheckTogether(declared))
		require.ElementsMatch(t, slices.DeleteFunc(record.Distinct(entries), func(r record.Record) bool { return !ignore.Owns(r) }), declared)
	})
}

func TestTemplateMarksStayText(t *testing.T) {
	for _, content := range []string{"${a}", "$${a}", "$$${a}", "$$$${a}", "%%{a}", "$%{a}", "%${a}", "a$", `\${a}`, "$ ${", "$$ %%%{"} {
		holding := account.Live{Domain: hover.Domain{Name: "example.com"}, Entries: recordtest.Entries(recordtest.Records("@ TXT " + content))}
		file, diags := hclsyntax.ParseConfig([]byte(export.HCL(holding)), "", hcl.InitialPos)
		require.False(t, diags.HasErrors(), "%s: %v", content, diags)
		list, diags := file.Body.(*hclsyntax.Body).Blocks[1].Body.Attributes["records"].Expr.Value(nil)
		require.False(t, diags.HasErrors(), "%s: %v", content, diags)
		require.Equal(t, content, list.AsValueSlice()[0].GetAttr("content").AsString())
	}
}
