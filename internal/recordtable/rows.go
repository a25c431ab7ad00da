package recordtable

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
	domain  string
	header  []string
	columns []column
	records []record.Record
}

// row has the text of each column.
type row [columnCount]string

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
	case err != nil:
		return err
	case parsed.Type == "SOA" || parsed.SetKey() == (record.SetKey{Name: record.Apex, Type: "NS"}):
		return nil
	case len(cells) < len(t.header) && isNonzero(r[priorityColumn]) && parsed.Fields().Priority == nil:
		return errors.New("the row lacks a cell, and has a priority that its type does not take; a paste may have dropped an empty cell")
	case len(t.records) == record.MaxPerZone:
		return fmt.Errorf("the table has more than %d records, the limit for one zone; split it", record.MaxPerZone)
	}
	t.records = append(t.records, parsed)
	return nil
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

const quoteAdvice = "If a value holds a comma or a semicolon, put it in double quotes"

var (
	// numberCell has the number, if there is one, as its group.
	numberCell = regexp.MustCompile(`^(?i:(\d+)(?:\.0+)?|-|N/A|)$`)
	// mailTag starts a later part of a DMARC or DKIM value.
	mailTag = regexp.MustCompile(`^(?i:mailto:|[a-z]{1,5}=)`)
)

func isNonzero(cell string) bool {
	return strings.Trim(numberCell.FindStringSubmatch(cell)[1], "0") != ""
}

func (t *table) row(cells []string) (r row, _ error) {
	for i, cell := range cells {
		_, laterLines, _ := strings.Cut(cell, "\n")
		switch {
		case cell == "":
		case i >= len(t.header):
			return r, errors.New("the row has more cells than the header. " + quoteAdvice)
		case t.header[i] == "":
			return r, fmt.Errorf("column %d has a value but no heading; name it or delete it. %s", i+1, quoteAdvice)
		case t.columns[i] == unknownColumn:
			return r, fmt.Errorf("the column %q is unknown, and may mark rows as disabled. "+
				"Delete the rows that you do not want, and then the column", record.Shorten(t.header[i]))
		case t.columns[i] >= priorityColumn && !numberCell.MatchString(cell):
			return r, fmt.Errorf("the column %q has no number. %s", t.header[i], quoteAdvice)
		case i > 0 && t.columns[i-1] == valueColumn && t.columns[i] == commentColumn &&
			strings.HasPrefix(strings.ToLower(cells[i-1]), "v=") && mailTag.MatchString(cell):
			return r, errors.New("the comment looks like the rest of the value before it; move or reword it if it is not. " + quoteAdvice)
		case t.columns[i] != valueColumn && looksLikeRecord(laterLines):
			return r, errors.New("a cell runs on over a line that looks like a record; look for a quote left open")
		default:
			r[t.columns[i]] = cell
		}
	}
	return r, nil
}

func (r row) record(domain string) (record.Record, error) {
	if r[nameColumn] == "" || r[nameColumn] == "-" {
		return record.Record{}, errors.New(`the row has no name. Write "@" for the domain itself, or look for a cell that is missing`)
	}
	recordType, typeErr := parseType(r[typeColumn])
	name, nameErr := record.ParseName(domain, r[nameColumn])
	ttl, ttlErr := parseTTL(r[ttlColumn])
	value, numbersErr := r.valueWithNumbers(recordType)
	content, contentErr := record.ParseContent(recordType, value)
	switch {
	case content == "":
		contentErr = errors.New("the row has no value; complete or remove it")
	case strings.HasSuffix(value, "…"):
		contentErr = errors.New(`the value ends in "…", so the page that it came from has shortened it; copy all of it`)
	case recordType == "NS":
		content = record.BareHost(content)
	}
	return record.Record{Name: name, Type: recordType, Content: content, TTL: ttl}, cmp.Or(typeErr, nameErr, ttlErr, numbersErr, contentErr)
}

// parseType also takes the types that DNS hosts make up, since a zone file may have them too.
func parseType(text string) (string, error) {
	text = strings.TrimSuffix(strings.Join(strings.Fields(strings.ToUpper(text)), " "), " RECORD")
	if pseudoType := strings.TrimSuffix(text, " REDIRECT"); pseudoType == "ANAME" || pseudoType == "URL" {
		return pseudoType, nil
	}
	return record.ParseAnyType(text)
}

// valueWithNumbers joins an MX's or an SRV's numbers to its host. The value may have the last of them, or all, already.
func (r row) valueWithNumbers(recordType string) (string, error) {
	if recordType != record.SRV && (isNonzero(r[weightColumn]) || isNonzero(r[portColumn])) {
		return "", errors.New("only an SRV record has a weight or a port; Hover gives all the values of a name, so keep the rows that you want")
	}
	columns := map[string][]column{record.MX: {priorityColumn}, record.SRV: {priorityColumn, weightColumn, portColumn}}[recordType]
	fields := strings.Fields(r[valueColumn])
	missing := len(columns) + 1 - len(fields)
	if len(columns) == 0 || len(fields) == 0 || missing < 0 {
		return r[valueColumn], nil
	}
	fields = append(make([]string, missing), fields...)
	for i, c := range columns {
		number := numberCell.FindStringSubmatch(r[c])[1]
		if number != "" && fields[i] != "" && number != fields[i] {
			return "", fmt.Errorf("the value has %q where its column has %q; correct one of them", record.Shorten(fields[i]), record.Shorten(number))
		}
		fields[i] = cmp.Or(fields[i], number)
	}
	return strings.Join(fields, " "), nil
}

var (
	// A spreadsheet may add ".0". More digits could be a thousands separator.
	ttlPattern = regexp.MustCompile(`^(\d{1,10})(?:\.00?)?\p{Zs}*(|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)\.?$`)
	ttlUnits   = map[string]int64{"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
)

func parseTTL(text string) (int64, error) {
	lower := strings.ToLower(text)
	if lower == "" || lower == "auto" || lower == "automatic" {
		return record.DefaultTTL, nil
	}
	match := ttlPattern.FindStringSubmatch(lower)
	if match == nil {
		// The cell may be the rest of a TXT value, so it is not quoted.
		return 0, errors.New("the TTL is not valid; write whole seconds, or a time such as 30 min. " + quoteAdvice)
	}
	number, _ := strconv.ParseInt(match[1], 10, 64) // it has at most ten digits
	ttl := number * ttlUnits[cmp.Or(match[2], "s")[:1]]
	return ttl, record.CheckTTL(ttl)
}
