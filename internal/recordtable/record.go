package recordtable

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// row has the text of each column.
type row [columnCount]string

// numberCell has the number, if there is one, as its group.
var numberCell = regexp.MustCompile(`^(?i:(\d+)(?:\.0+)?|-|N/A|)$`)

func isNonzero(cell string) bool {
	return strings.Trim(numberCell.FindStringSubmatch(cell)[1], "0") != ""
}

func (r row) record(domain string) (record.Record, error) {
	if r[nameColumn] == "" || r[nameColumn] == "-" {
		return record.Record{}, errors.New(`the row has no name. Write "@" for the domain itself, add a cell that is missing, ` +
			"or remove the line if it is not a record")
	}
	recordType, typeErr := parseType(r[typeColumn])
	name, nameErr := record.ParseName(domain, r[nameColumn])
	ttl, ttlErr := parseTTL(r[ttlColumn])
	value, numbersErr := r.valueWithNumbers(recordType)
	content, contentErr := record.ParseContent(recordType, value)
	switch {
	case content == "":
		contentErr = errors.New("the row has no value; complete or remove it")
	case strings.HasSuffix(value, "…") || strings.HasSuffix(value, "..."):
		contentErr = errors.New("the value ends in three dots, so the page that it came from has shortened it; copy all of it")
	case recordType == "NS":
		content = record.BareHost(content)
	}
	return record.Record{Name: name, Type: recordType, Content: content, TTL: ttl}, cmp.Or(typeErr, nameErr, ttlErr, numbersErr, contentErr)
}

// parseType also takes the types that DNS hosts make up, since a zone file may have them too.
func parseType(text string) (string, error) {
	text = strings.TrimSuffix(strings.Join(strings.Fields(strings.ToUpper(text)), " "), " RECORD")
	if text == "" {
		return "", errors.New("the row has no type; add it, or remove the line if it is not a record")
	}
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

// errBadTTL does not quote the cell, which may be the rest of a TXT value.
var errBadTTL = errors.New("the TTL is not valid; write whole seconds, or a time such as 30 min")

func parseTTL(text string) (int64, error) {
	lower := strings.ToLower(text)
	if lower == "" || lower == "auto" || lower == "automatic" {
		return record.DefaultTTL, nil
	}
	match := ttlPattern.FindStringSubmatch(lower)
	if match == nil {
		return 0, errBadTTL
	}
	number, _ := strconv.ParseInt(match[1], 10, 64) // it has at most ten digits
	ttl := number * ttlUnits[cmp.Or(match[2], "s")[:1]]
	return ttl, record.CheckTTL(ttl)
}
