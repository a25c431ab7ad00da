package recordtable_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/recordtable"
)

const domain, header = "example.com", "Type,Name,Value,TTL\n"

func TestMain(m *testing.M) { recordtest.RunSeeded(m) }

func reads(t *testing.T, text string, lines ...string) {
	t.Helper()
	got, err := recordtable.Parse(text, domain)
	require.NoError(t, err, text)
	require.Equal(t, recordtest.Records(lines...), got, text)
}

var readable = map[string][]string{
	"\ufeffsep=;\r\nA list of DNS records;;\r\n;;\r\n HOST ; \"type\" ;Points  to\r\n\r\n www ;a record; \"192.0.2.1\" ;;\r\n": {
		"www A 192.0.2.1",
	},
	"Type\tName\tData\tTTL\rA\twww.example.com.\t192.0.2.1\t\rtxt\tExample.com\ta, b; c\tAuto": {
		"www A 192.0.2.1", "@ TXT a, b; c",
	},
	header + "TXT,a,x,30 min\nTXT,b,x,4 hrs\nTXT,c,x,1 Hour\n" + header + "TXT,d,x,300.0\nTXT,e,x,2d\nTXT,f,x": {
		"a 1800 TXT x", "b 14400 TXT x", "c 3600 TXT x", "d 300 TXT x", "e 172800 TXT x", "f TXT x",
	},
	header + `TXT,a,"x, y"` + "\n" + `TXT,b,"""x"" ""y"""` + "\n" + `TXT,c,"x, " "y"` + "\n" + `TXT,d,say "x" # y` + "\n" + `TXT,e,"x\y"`: {
		"a TXT x, y", "b TXT xy", "c TXT x, y", `d TXT say "x" # y`, `e TXT x\y`,
	},
	"Type\tName\tValue\nTXT\ta\t" + `"x\; y"` + "\nTXT\tb\t" + `"x\"y" "z"`: {"a TXT x; y", `b TXT x"yz`},
	header + "SOA,@,a b 1 2 3 4 5\nNS,@,ns.example.net\nNS,lab,NS.example.net.\n" +
		"CAA,@,0 issue \";\"\nURL Redirect Record,go,http://a.example": {
		"lab NS ns.example.net", `@ CAA 0 issue ";"`, "go URL http://a.example",
	},
	"Type,Name,Target,Priority,Weight,Port\nMX,@,a.example.net,10,-,N/A\nMX,@,20 b.example.net,20\nMX,@,30 c.example.net,\nA,@,192.0.2.1,0\n" +
		"SRV,_a._tcp,a.example.net,1,2,3\nSRV,_b._tcp,2 3 a.example.net,1": {
		"@ MX 10 a.example.net", "@ MX 20 b.example.net", "@ MX 30 c.example.net", "@ A 192.0.2.1",
		"_a._tcp SRV 1 2 3 a.example.net", "_b._tcp SRV 1 2 3 a.example.net",
	},
	"Type,Name,Value,TTL,Priority\nMX,@,a.example.net,300,100\nTXT,pin,1234": {
		"@ 300 MX 100 a.example.net", "pin TXT 1234",
	},
	"Type\tName\tValue\tNotes\nTXT\t_dmarc\tv=DMARC1; p=none\tp=reject from March": {
		"_dmarc TXT v=DMARC1; p=none",
	},
	"Zone,Type,Name,Value,Notes,Proxy\nEXAMPLE.com.,TXT,a,x,\"two\nlines\",\nexample.org,TXT,b.example.org.,x": {"a TXT x"},
}

func TestTablesAsPeopleHaveThem(t *testing.T) {
	for text, lines := range readable {
		reads(t, text, lines...)
	}
}

var refused = map[string]string{
	"":                                    "no header",
	"A,www,192.0.2.1\nA,@,192.0.2.1":      "no header",
	"Type Name Value\nA www 192.0.2.1":    "no header",
	header + ",,,\nNS,@,ns.example.net":   "no record of example.com",
	"\nA,www,192.0.2.1\n" + header:        "line 2 looks like a record",
	"www 300 IN A 192.0.2.1\n" + header:   "line 1 looks like a record",
	"Type,Name,Host,Value":                `"Name" and "Host" mean the same`,
	"title\n" + header + "\nA,,1.1.1.1":   "line 4: the row has no name",
	header + "TXT,@,a,300,hunter2":        "line 2: the row has more cells than the header",
	header + "TXT,@,a,hunter2":            "line 2: the TTL is not valid",
	header + "TXT,@,a,1.000":              "the TTL is not valid",
	header + "TXT,@,a,9999 weeks":         "out of range",
	header + "TXT,@,\"hunter2\nTXT,a,b":   "line 2: a cell opens a double quote",
	header + "CNMAE,www,example.net":      `"CNMAE" is not a DNS record type`,
	header + "CAA,@":                      "has no value",
	header + "MX,@,mx.example.net":        "priority host",
	header + "A,www.example.org.,1.1.1.1": "outside the domain",

	"Type;Name;Value;Notes\nTXT;_dmarc;v=DMARC1; p=reject":                                  "looks like the rest of the one before",
	"Type;Name;Value;Notes\nTXT;s._domainkey;k=rsa; p=AAAA":                                 "looks like the rest of the one before",
	"Type,Name,Value,TTL,Notes\nA,@,192.0.2.1,3,600":                                        "looks like the rest of the one before",
	"Type,Name,Value,TTL,Priority\nA,@,192.0.2.1,86,400,":                                   "looks like the rest of the one before",
	"Type,Name,Value,Notes\nTXT,a,v=TLSRPTv1; rua=mailto:a@example.com,https://example.net": "looks like the rest of the one before",
	"Type\tName\tValue\tTTL\nTXT\ttoken\t3600":                                              "may have dropped an empty cell",
	header + "TXT,@,\"\"\"a=1\"\"\n\"\"b=2\"\"\"":                                           "give each value a row of its own",
	header + "TXT,@,verification=abcd...":                                                   "has shortened it",
	header + "Showing 1 to 10 of 34":                                                        "remove the line if it is not a record",
	header + ",www,192.0.2.1":                                                               "has no type",
	"Type,Name,Value,Priority\nTXT,@,a,hunter2":                                             `"Priority" has no number`,
	"Type,Name,Value,Priority,TTL\nA,@,192.0.2.1,3600":                                      "may have dropped an empty cell",
	"Type,Name,Value,Weight\nA,@,192.0.2.1,100":                                             "only an SRV record",
	"Type,Name,Value,Priority,Port\nSRV,a,1 a.example,2,1":                                  "priority weight port host",
	"Zone,Type,Name,Value\n“example.com”,TXT,a,x":                                           "every row needs its domain",
	"www cname a.example.net\n" + header:                                                    "line 1 looks like a record",
	header + "TXT,@,v=spf1 include:_spf.exa…":                                               "has shortened it",
	"Type,Name,Value,Status\nA,www,192.0.2.1,off":                                           `the column "Status"`,
	"Type,Name,Value,Priority\nMX,@,10 a.example.net,20":                                    `the value has "10" where its column has "20"`,
	"Domain,Type,Name,Value\n,A,www,192.0.2.1":                                              "is not a domain",
	"Domain,Type,Name,Value\nexample.org,A,www,192.0.2.1":                                   "no record of example.com",
	"Type,Name,Value,Notes\nTXT,a,x,\"open\nTXT,b,x,end\"\n":                                "runs on over a line",
}

func TestTablesThatAreRefused(t *testing.T) {
	check := func(text, says string) {
		_, err := recordtable.Parse(text, domain)
		require.ErrorContains(t, err, says, record.Shorten(text))
		require.NotContains(t, err.Error(), "hunter2")
	}
	for text, says := range refused {
		check(text, says)
	}
	check(header+strings.Repeat("TXT,a,x\n", record.MaxPerZone+1), "line 10002: the table has more than 10000 records")
	check(header+"CAA,a,"+strings.Repeat("x", 301<<10), "over 300 KiB")
	check(strings.Repeat("\n", 16<<20+1), "over the limit of 16 MiB")
}

func TestWhatASpreadsheetSavesIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-z][a-z ,;"\\#=é]{0,12}[a-z]`).Draw(t, "value")
		records := append(recordtest.Valid().Draw(t, "records"), recordtest.Record("odd TXT "+value))
		order := rapid.Permutation([]int{0, 1, 2, 3}).Draw(t, "order")
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma, writer.UseCRLF = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		write := func(cells ...string) {
			require.NoError(t, writer.Write([]string{cells[order[0]], cells[order[1]], cells[order[2]], cells[order[3]]}))
		}
		write("Type", "Name", "Value", "TTL")
		for _, r := range records {
			write(r.Type, r.Name, r.Content, fmt.Sprint(r.TTL))
		}
		writer.Flush()
		got, err := recordtable.Parse(text.String(), domain)
		require.NoError(t, err)
		require.Equal(t, records, got)
	})
}

func FuzzRecordTable(f *testing.F) {
	for text := range readable {
		f.Add(text)
	}
	for text := range refused {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		records, err := recordtable.Parse(text, domain)
		require.Equal(t, err == nil, len(records) > 0)
		for _, r := range records {
			if again, _ := record.Parse(domain, r.Spec(domain)); record.Writable(r.Type) {
				require.Equal(t, r, again, "a resource would read it as another record")
			}
		}
	})
}

func TestSharedTables(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("../../../shared/tables/" + name)
		if err != nil {
			t.Skip("the sample tables are not beside the repository")
		}
		return string(text)
	}
	reads(t, read("pasted.tsv"), "@ A 192.0.2.10", "www 1800 CNAME example.com",
		"_dmarc TXT v=DMARC1; p=none; rua=mailto:a@example.com,mailto:b@example.com")
	reads(t, read("priority.tsv"), "@ 14400 A 192.0.2.10", "@ 14400 MX 10 mx1.example.net", "@ 3600 TXT v=spf1 mx -all")
	reads(t, read("spreadsheet.csv"), "www 300 A 192.0.2.10", "_dmarc TXT v=DMARC1; p=reject")
	reads(t, read("no-ttl.csv"), "k1._domainkey CNAME k1.dkim.example.net", "@ TXT v=spf1 mx -all")
	reads(t, read("two-domains.csv"), "www 600 A 192.0.2.1")
	_, err := recordtable.Parse(read("enabled.csv"), domain)
	require.ErrorContains(t, err, `"enabled"`)
}
