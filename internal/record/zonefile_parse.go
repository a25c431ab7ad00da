package record

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/miekg/dns"
)

// MaxZoneFileBytes bounds the text of a zone file.
const MaxZoneFileBytes = 16 << 20

var (
	lineEnds           = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	ttlDirective       = regexp.MustCompile(`(?i)^\$TTL\s+([0-9][0-9a-z]*)`)
	generateDirective  = regexp.MustCompile(`(?i)^(\$GENERATE\s+\S+\s+\S+\s+)((?:IN\s+)?)(\S)`)
	parserErrorPattern = regexp.MustCompile(`(?s)^dns: (.*) at line: (\d+):\d+$`)
)

// ParseZoneFile reads a BIND zone file for a domain in normal spelling. It drops
// SOA and apex NS, which are Hover's to set, and returns all else in file order.
func ParseZoneFile(text, domain string) ([]Record, error) {
	if len(text) > MaxZoneFileBytes {
		return nil, fmt.Errorf("the zone file is over the limit of %d MiB; check that it is the right file", MaxZoneFileBytes>>20)
	}
	// Read as a zone without records, a failed download would plan to delete them all.
	if strings.TrimFunc(text, isBlank) == "" {
		return nil, errors.New("line 1: the zone file is empty; check what was to write it, or give it an $ORIGIN line if the zone has no records")
	}
	prepared, err := prepareZoneFile(text)
	if err != nil {
		return nil, err
	}
	source := &lineCounter{Reader: strings.NewReader(prepared)}
	parser := dns.NewZoneParser(source, domain+".", "")
	parser.SetDefaultTTL(DefaultTTL)

	records := []Record{}
	read := 0
	for rr, ok := parser.Next(); ok; rr, ok = parser.Next() {
		if read++; read > MaxPerZone {
			return nil, fmt.Errorf("line %d: the file makes more than %d records, the limit for one zone; narrow its $GENERATE ranges or split it", source.line, MaxPerZone)
		}
		r, err := FromRR(domain, rr)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", source.line, err)
		}
		if r.Type != "SOA" && r.SetKey() != (SetKey{Apex, "NS"}) {
			records = append(records, r)
		}
	}
	if err := parser.Err(); err != nil {
		return nil, describeParserError(err, prepared, source.line)
	}
	return records, nil
}

// prepareZoneFile evens out how the file was saved, keeping every line at its number.
func prepareZoneFile(text string) (string, error) {
	lines := strings.Split(lineEnds.Replace(strings.TrimSuffix(text, "\x1a")), "\n")
	ttl := strconv.Itoa(DefaultTTL)
	for i, line := range lines {
		line = strings.TrimRight(plainSpaces(strings.TrimLeft(line, "\ufeff")), " \t")
		if strings.HasPrefix(strings.ToUpper(line), "$INCLUDE") {
			return "", fmt.Errorf("line %d: $INCLUDE is refused, since it would read other files; paste that file's records in, or parse it separately", i+1)
		}
		if strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d: the text holds a NUL byte; save the file as UTF-8", i+1)
		}
		if match := ttlDirective.FindStringSubmatch(line); match != nil {
			ttl = match[1]
		}
		// The parser would give generated records a TTL of its own, and not $TTL.
		if match := generateDirective.FindStringSubmatch(line); match != nil && !isDigits(match[3]) {
			line = match[1] + ttl + " " + line[len(match[1]):]
		}
		lines[i] = line
	}
	// The parser takes a record that lacks its data for whole when it comes last.
	return strings.Join(lines, "\n") + "\n\n", nil
}

// plainSpaces replaces the no-break spaces of text copied from a web page, outside quotes.
func plainSpaces(line string) string {
	first, last := strings.Index(line, `"`), strings.LastIndex(line, `"`)
	plain := func(part string) string { return strings.ReplaceAll(part, "\u00a0", " ") }
	if first < 0 {
		return plain(line)
	}
	return plain(line[:first]) + line[first:last] + plain(line[last:])
}

func describeParserError(err error, text string, line int) error {
	cause := err.Error()
	if match := parserErrorPattern.FindStringSubmatch(cause); match != nil {
		cause = match[1]
		line, _ = strconv.Atoi(match[2])
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	line = max(1, min(line, len(lines)))
	return fmt.Errorf("line %d: %s; correct or remove it (a record is \"name [ttl] [IN] type data\"): %s",
		line, shorten(cause), printable(strings.Join(strings.Fields(lines[line-1]), " ")))
}

// FromRR gives a DNS resource record of the domain in normal spelling.
func FromRR(domain string, rr dns.RR) (Record, error) {
	header := rr.Header()
	if header.Name == "" {
		return Record{}, errors.New("the record has no name, and none comes before it; start the line with a name or @")
	}
	name, inDomain := cutDomain(bareHost(unescapeName(header.Name)), domain)
	if !inDomain {
		return Record{}, fmt.Errorf("%s lies %w %s; check the domain and $ORIGIN, or remove the record", printable(header.Name), ErrOutsideDomain, domain)
	}
	if header.Class != dns.ClassINET {
		return Record{}, fmt.Errorf("the record is of class %s; only IN can be served, so remove it", dns.Class(header.Class))
	}
	recordType := dns.Type(header.Rrtype).String()
	data := rdata(rr)
	if data == "" {
		return Record{}, fmt.Errorf("the %s record has no data; complete or remove it", recordType)
	}
	content, _ := ParseContent(recordType, data)
	return Record{Name: name, Type: recordType, Content: content, TTL: int64(header.Ttl)}, nil
}

func rdata(rr dns.RR) string {
	switch rr := rr.(type) {
	case *dns.TXT:
		if len(rr.Txt) == 0 {
			return ""
		}
		return `"` + strings.Join(rr.Txt, `" "`) + `"`
	case *dns.CNAME:
		return unescapeName(rr.Target)
	case *dns.MX:
		return fmt.Sprintf("%d %s", rr.Preference, unescapeName(rr.Mx))
	case *dns.SRV:
		return fmt.Sprintf("%d %d %d %s", rr.Priority, rr.Weight, rr.Port, unescapeName(rr.Target))
	case *dns.NS:
		return bareHost(unescapeName(rr.Ns))
	default:
		// The data follows name, TTL, class and type.
		columns := strings.SplitN(rr.String(), "\t", 5)
		return columns[len(columns)-1]
	}
}

// unescapeName leaves a name whose label holds a dot escaped, so that it fails
// validation rather than turn into another name.
func unescapeName(name string) string {
	if strings.Contains(name, `\.`) || strings.Contains(name, `\046`) {
		return name
	}
	return unescape(name)
}

// lineCounter knows the line that the parser read last. The parser reads an
// io.ByteReader byte by byte, with no buffer of its own.
type lineCounter struct {
	*strings.Reader
	line    int
	midLine bool
}

func (c *lineCounter) ReadByte() (byte, error) {
	b, err := c.Reader.ReadByte()
	if err == nil {
		if !c.midLine {
			c.line++
		}
		c.midLine = b != '\n'
	}
	return b, err
}
