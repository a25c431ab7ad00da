package record

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// nullTarget says "no such service" in MX and SRV (RFC 7505, RFC 2782).
const nullTarget = "."

// layouts gives the types that end in a host: the numbers before it, and an example.
var layouts = map[string]struct {
	numbers []string
	example string
}{
	CNAME: {nil, "host.example.com"},
	MX:    {[]string{"priority"}, "10 mail.example.com"},
	SRV:   {[]string{"priority", "weight", "port"}, "10 5 5060 sip.example.com"},
}

// ParseContent normalises content for a type in normal spelling. It returns
// its best reading beside an error, and leaves types that Hover lacks as they are.
func ParseContent(recordType, text string) (string, error) {
	switch recordType {
	case TXT:
		return parseTXT(text)
	case A, AAAA:
		return parseAddress(recordType, strings.TrimFunc(text, IsBlank))
	case CNAME, MX, SRV:
		return parseTarget(recordType, strings.TrimFunc(text, IsBlank))
	default:
		return strings.TrimSpace(text), nil
	}
}

func parseAddress(recordType, text string) (string, error) {
	address, err := netip.ParseAddr(text)
	switch {
	case err == nil && address.Is4() && recordType == AAAA:
		return text, fmt.Errorf("%q is an IPv4 address; use type A", text)
	case err == nil && address.Is6() && recordType == A:
		return text, fmt.Errorf("%q is an IPv6 address; use type AAAA", Shorten(text))
	case err == nil && address.Zone() == "":
		return address.String(), nil
	case recordType == A:
		return text, fmt.Errorf("%q is not an IPv4 address; write one such as \"192.0.2.1\", or use a CNAME for a host name", Shorten(text))
	default:
		return text, fmt.Errorf("%q is not an IPv6 address; write one such as \"2001:db8::1\"", Shorten(text))
	}
}

func parseTarget(recordType, text string) (string, error) {
	layout, fields := layouts[recordType], strings.FieldsFunc(text, IsBlank)
	asWritten := strings.Join(fields, " ")
	last := len(layout.numbers)
	if len(fields) != last+1 {
		// Quoting the text shows an invisible character in it by its number.
		return asWritten, fmt.Errorf("%s content is %q, such as %q, but this is %q",
			recordType, strings.TrimSpace(strings.Join(layout.numbers, " ")+" host"), layout.example, Shorten(text))
	}
	for i, meaning := range layout.numbers {
		number, err := strconv.ParseUint(fields[i], 10, 16)
		if err != nil {
			return asWritten, fmt.Errorf("the %s %q is not a number from 0 to 65535; write content such as %q",
				meaning, Shorten(fields[i]), layout.example)
		}
		fields[i] = strconv.FormatUint(number, 10)
	}
	if fields[last] == nullTarget && recordType != CNAME {
		return strings.Join(fields, " "), nil
	}
	host, err := ParseHost(fields[last])
	if strings.ContainsFunc(host, IsBlank) {
		return asWritten, err
	}
	fields[last] = cmp.Or(host, fields[last])
	return strings.Join(fields, " "), err
}

// Fields are the parts of CNAME, MX and SRV content. One that does not apply is nil.
type Fields struct {
	Priority, Weight, Port *int64
	Target                 *string
}

// Fields splits the content, and gives nothing for content of another shape.
func (r Record) Fields() Fields {
	layout, hasTarget := layouts[r.Type]
	parts := strings.Fields(r.Content)
	if !hasTarget || len(parts) != len(layout.numbers)+1 {
		return Fields{}
	}
	var numbers [3]*int64
	for i := range layout.numbers {
		number, err := strconv.ParseInt(parts[i], 10, 64)
		if err != nil {
			return Fields{}
		}
		numbers[i] = &number
	}
	return Fields{Priority: numbers[0], Weight: numbers[1], Port: numbers[2], Target: &parts[len(parts)-1]}
}

// Target gives the host of a CNAME, MX or SRV record, or "" where its content has another shape.
func (r Record) Target() string {
	if target := r.Fields().Target; target != nil {
		return *target
	}
	return ""
}

// HasNullTarget reports whether an MX or SRV record points at ".", which says that there is no such service.
func (r Record) HasNullTarget() bool { return r.Target() == nullTarget }

// RData spells the content as DNS does: a TXT value in quoted strings, and a host with its final dot.
func (r Record) RData() string {
	if r.Type == TXT {
		var chunks []string
		for chunk := range slices.Chunk([]byte(txtValue(r.Content)), TXTChunkBytes) {
			chunks = append(chunks, quote(string(chunk)))
		}
		return cmp.Or(strings.Join(chunks, " "), quote(""))
	}
	if target := r.Target(); target != "" && target != nullTarget {
		return r.Content + "."
	}
	return r.Content
}
