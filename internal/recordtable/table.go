// Package recordtable reads DNS records from a table, as a spreadsheet saves it or a web page pastes it. It does no I/O.
package recordtable

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
)

// Parse gives a domain's records in the table's order. Like zonefile.Parse, it leaves out
// the SOA and the domain's own NS records. It never gives an empty list.
func Parse(text, domain string) ([]record.Record, error) {
	if len(text) > zonefile.MaxBytes {
		return nil, fmt.Errorf("the table is over the limit of %d MiB; check that it is the right file", zonefile.MaxBytes>>20)
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	above, separator, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	// The lines above the header are left empty, so that the reader counts them.
	reader := csv.NewReader(strings.NewReader(strings.Repeat("\n", strings.Count(above, "\n")) + strictCSV(text[len(above):], separator)))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	t := table{domain: domain, separator: separator}
	for {
		cells, err := reader.Read()
		if syntax, isSyntax := errors.AsType[*csv.ParseError](err); isSyntax {
			return nil, fmt.Errorf("line %d: a cell opens a double quote and does not end with one; close it, or remove it", syntax.StartLine)
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err := t.add(cells); err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	if len(t.records) == 0 {
		return nil, fmt.Errorf("the table has no record of %s; check the domain, and that it is the right file", domain)
	}
	return t.records, nil
}

// findHeader gives the text above the header row, and the separator that the row uses.
func findHeader(text string) (above string, separator rune, _ error) {
	offset, number, firstRecord := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		for _, separator := range "\t;," {
			if !isHeader(strings.Split(line, string(separator))) {
				continue
			}
			if firstRecord > 0 {
				return "", 0, fmt.Errorf("line %d looks like a record, but stands above the header; move it below, or remove it", firstRecord)
			}
			return text[:offset], separator, nil
		}
		if firstRecord == 0 && looksLikeRecord(line) {
			firstRecord = number
		}
		offset += len(line)
	}
	return "", 0, errors.New("the table has no header: no row has the headings Type, Name and Value. Add or rename them, " +
		"and separate the cells with commas, semicolons or tabs")
}

// zoneFileData finds a type and the start of its value, with only spaces between them.
var zoneFileData = regexp.MustCompile(`\b(A|(?i:AAAA|CAA|CNAME|MX|NS|SRV|TXT)) +(["\d]|\S+[.:=]\S)`)

func looksLikeRecord(line string) bool {
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("\t;,\n", r) })
	return zoneFileData.MatchString(line) || (len(cells) > 1 && slices.ContainsFunc(cells, func(cell string) bool {
		_, err := parseType(bare(cell))
		return err == nil
	}))
}

// bare takes spaces and quotes off a cell that has not been through the CSV reader.
func bare(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return record.IsBlank(r) || r == '"' })
}

const (
	csvQuoted  = `"(?:[^"]|"")*"`
	txtStrings = `"(?:[^"\\\n]|\\.)*"(?: +"(?:[^"\\\n]|\\.)*")*`
)

var isCSVQuoted, isTXTStrings = regexp.MustCompile(`^` + csvQuoted + `$`), regexp.MustCompile(`^` + txtStrings + `$`)

// strictCSV takes the spaces from around each cell, and quotes the cells whose quotes are part of the value, as in "a" "b".
// The reader's LazyQuotes would cut such a value's outer quotes, and would let an open quote swallow the rows below it.
func strictCSV(text string, separator rune) string {
	const quoted = `[\p{Zs}\x{feff}]*(?:` + csvQuoted + `|` + txtStrings + `)\p{Zs}*`
	cell := regexp.MustCompile(fmt.Sprintf(`(?:%s|[^%[2]c\n]*)(?:[%[2]c\n]|$)`, quoted, separator))
	return cell.ReplaceAllStringFunc(text, func(match string) string {
		content := strings.TrimRight(match, string(separator)+"\n")
		end := match[len(content):]
		content = strings.TrimFunc(content, record.IsBlank)
		// A web page shows a TXT value with the escapes of a zone file. A spreadsheet would have doubled its quotes.
		hasEscapes := separator == '\t' && strings.Contains(content, `\`) && !strings.Contains(content, `""`)
		isTXT := isTXTStrings.MatchString(content) && (hasEscapes || !isCSVQuoted.MatchString(content))
		if isTXT || strings.Index(content, `"`) > 0 {
			content = `"` + strings.ReplaceAll(content, `"`, `""`) + `"`
		}
		return content + end
	})
}
