package recordtable

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile"
)

type column int

const (
	unknownColumn column = iota
	commentColumn
	typeColumn
	nameColumn
	valueColumn
	ttlColumn
	zoneColumn
	// The rest hold numbers.
	priorityColumn
	weightColumn
	portColumn
	columnCount
)

var headings = map[string]column{
	"type": typeColumn, "name": nameColumn, "host": nameColumn, "hostname": nameColumn, "ttl": ttlColumn,
	"value": valueColumn, "content": valueColumn, "data": valueColumn, "answer": valueColumn, "target": valueColumn, "points to": valueColumn,
	"priority": priorityColumn, "weight": weightColumn, "port": portColumn, "zone": zoneColumn, "domain": zoneColumn,
	"comment": commentColumn, "notes": commentColumn, "description": commentColumn,
}

func columnOf(heading string) column {
	return headings[strings.Join(strings.Fields(strings.ToLower(bare(heading))), " ")]
}

func isHeader(cells []string) bool {
	var has [columnCount]bool
	for _, cell := range cells {
		has[columnOf(cell)] = true
	}
	return has[typeColumn] && has[nameColumn] && has[valueColumn]
}

// table takes the rows one by one, starting with the header.
type table struct {
	domain    string
	separator rune
	header    []string
	columns   []column
	records   []record.Record
}

func (t *table) add(cells []string) error {
	for i := range cells {
		cells[i] = strings.TrimFunc(cells[i], record.IsBlank)
	}
	switch size := len(strings.Join(cells, "")); {
	case t.header == nil:
		return t.setHeader(cells)
	case size == 0 || slices.Equal(cells, t.header): // a table of several pages repeats its header
		return nil
	case size > zonefile.MaxRecordBytes:
		return fmt.Errorf("the row is over %d KiB, more than DNS can carry; look for a quote left open", zonefile.MaxRecordBytes>>10)
	}
	r, err := t.row(cells)
	if err != nil {
		return err
	}
	if slices.Contains(t.columns, zoneColumn) {
		zone, err := record.ParseDomain(r[zoneColumn])
		if err := cmp.Or(record.CheckPunctuation(r[zoneColumn]), err); err != nil {
			return fmt.Errorf("every row needs its domain: %w", err)
		}
		if zone != t.domain {
			return nil
		}
	}
	parsed, err := r.record(t.domain)
	switch {
	case errors.Is(err, errBadTTL):
		return t.withQuoteAdvice(err)
	case err != nil:
		return err
	case parsed.Type == "SOA" || parsed.SetKey() == (record.SetKey{Name: record.Apex, Type: "NS"}):
		return nil
	case len(cells) < len(t.header) && t.looksShifted(r, parsed):
		return errors.New("the row lacks a cell, and what looks like its TTL is in another column; a paste may have dropped an empty cell")
	case len(t.records) == record.MaxPerZone:
		return fmt.Errorf("the table has more than %d records, the limit for one zone; check that it is the right file", record.MaxPerZone)
	}
	t.records = append(t.records, parsed)
	return t.checkIgnoredCells(cells, parsed)
}

// looksShifted reports whether the TTL seems to have slid into an earlier column. The signs are a priority
// for a type that takes none, or a tab-separated row whose TTL is empty and whose value reads as one.
func (t *table) looksShifted(r row, parsed record.Record) bool {
	_, err := parseTTL(r[valueColumn])
	valueIsTTL := t.separator == '\t' && err == nil && r[ttlColumn] == "" && slices.Contains(t.columns, ttlColumn)
	return valueIsTTL || (isNonzero(r[priorityColumn]) && parsed.Fields().Priority == nil)
}

func (t *table) setHeader(cells []string) error {
	for _, heading := range cells {
		c := columnOf(heading)
		if i := slices.Index(t.columns, c); i >= 0 && c != unknownColumn && c != commentColumn {
			return fmt.Errorf("the columns %q and %q mean the same; remove one", cells[i], heading)
		}
		t.columns = append(t.columns, c)
	}
	t.header = cells
	return nil
}

// withQuoteAdvice adds the likely cause of a cell in the wrong column. People do not type a tab into a value.
func (t *table) withQuoteAdvice(err error) error {
	if t.separator == '\t' {
		return err
	}
	return fmt.Errorf("%w. If a value holds %q, put it in double quotes", err, string(t.separator))
}

// cutInTwo finds a cell that an unquoted separator has split, such as "v=DMARC1; p=none" or "3,600".
// Each pattern is for the cell in that column and the next one, joined by a newline.
var cutInTwo = map[column]*regexp.Regexp{
	valueColumn: regexp.MustCompile(`^(?i:[vk]=.*\n(mailto:|[a-z]{1,5}=)|.*\brua=\S+\nhttps:)`),
	ttlColumn:   regexp.MustCompile(`^\d{1,3}\n\d{3}$`),
}

// checkIgnoredCells fails where a comment, or a priority that the type does not take, looks like the rest of the cell before it.
func (t *table) checkIgnoredCells(cells []string, parsed record.Record) error {
	for i := 1; i < min(len(cells), len(t.columns)) && t.separator != '\t'; i++ {
		isIgnored := t.columns[i] == commentColumn || (t.columns[i] == priorityColumn && parsed.Fields().Priority == nil)
		if pattern := cutInTwo[t.columns[i-1]]; isIgnored && pattern != nil && pattern.MatchString(cells[i-1]+"\n"+cells[i]) {
			return t.withQuoteAdvice(fmt.Errorf("the cell under %q looks like the rest of the one before it. If it is not, empty it", t.header[i]))
		}
	}
	return nil
}

func (t *table) row(cells []string) (r row, _ error) {
	for i, cell := range cells {
		_, laterLines, _ := strings.Cut(cell, "\n")
		switch {
		case cell == "":
		case i >= len(t.header):
			return r, t.withQuoteAdvice(errors.New("the row has more cells than the header"))
		case t.header[i] == "":
			return r, t.withQuoteAdvice(fmt.Errorf("column %d has a value but no heading; name it or delete it", i+1))
		case t.columns[i] == unknownColumn:
			return r, fmt.Errorf("the column %q is unknown, and may mark rows as disabled. Rename it to TTL, Priority, Weight, Port, "+
				"Domain or Notes if it holds that. Otherwise delete the rows that you do not want, and then the column", record.Shorten(t.header[i]))
		case t.columns[i] >= priorityColumn && !numberCell.MatchString(cell):
			return r, t.withQuoteAdvice(fmt.Errorf("the column %q has no number", t.header[i]))
		case t.columns[i] == valueColumn && laterLines != "": // some hosts list a name's values so, and others the parts of one value
			return r, errors.New("the value has several lines; give each value a row of its own, and write it on one line")
		case looksLikeRecord(laterLines):
			return r, errors.New("a cell runs on over a line that looks like a record; look for a quote left open")
		default:
			r[t.columns[i]] = cell
		}
	}
	return r, nil
}
