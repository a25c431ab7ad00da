// Package zonefile reads and writes BIND zone files, and reads the exports of other DNS hosts. Only ReadText does I/O.
package zonefile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/miekg/dns"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// MaxBytes bounds the text of a zone file.
const MaxBytes = 16 << 20

var parserErrorPattern = regexp.MustCompile(`(?s)^dns: (.*) at line: \d+:\d+$`)

// Parse reads a BIND zone file for a domain in normal spelling. It drops
// SOA and apex NS, which are Hover's to set, and returns all else in file order.
// Of several domains that Format wrote into one text, it reads this domain's part.
func Parse(text, domain string) ([]record.Record, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the zone file is over the limit of %d MiB; check that it is the right file", MaxBytes>>20)
	}
	if before, _, found := strings.Cut(text, "\x00"); found {
		return nil, fmt.Errorf("line %d: the text holds a NUL byte; save the file as UTF-8", strings.Count(lineEnds.Replace(before), "\n")+1)
	}
	z := &reader{
		domain: domain, origin: domain + ".", ttl: record.DefaultTTL, records: []record.Record{},
		fromCloudflare: sync.OnceValue(func() bool { return isCloudflareExport(text) }),
		fromDNSimple:   sync.OnceValue(func() bool { return isDNSimpleExport(text) }),
	}
	for s, err := range statements(text) {
		if err == nil {
			err = z.read(s)
		}
		if err != nil && !z.namesDomain && !hasAnyRecord(text) {
			return nil, notAZoneFile(s.line)
		}
		if err != nil && !z.namesDomain && slices.ContainsFunc(s.words, word.isTypeHeading) {
			return nil, fmt.Errorf("line %d: this looks like the heading of a table, so this is not a zone file. %s", s.line, otherFormatsAdvice)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", s.line, err)
		}
	}
	// Read as a zone without records, a failed download or the wrong file would plan to delete them all.
	switch {
	case z.namesDomain:
		return z.records, nil
	case z.origin != domain+"." || z.parts.seen():
		return nil, fmt.Errorf("line 1: the file has no part for %s%s; check the domain, and that it is the right file",
			domain, z.parts.listOthers())
	default:
		return nil, errors.New("line 1: the zone file is empty; " +
			"check what was to write it, or give it an $ORIGIN line if the zone has no records")
	}
}

// ttlSource says where the TTL of a record that states none comes from.
type ttlSource int

const (
	hoverDefault ttlSource = iota
	lastStated
	// fileDefault is $TTL or the SOA's last field, which a record's own TTL does not change.
	fileDefault
)

// reader carries from one statement to the next what a zone file lets them inherit.
type reader struct {
	domain         string
	fromCloudflare func() bool
	fromDNSimple   func() bool
	parts          exportParts

	origin string
	// originIsRelative is set where the last $ORIGIN was appended to the one before.
	originIsRelative bool
	owner            string
	ttl              uint32
	ttlSource        ttlSource

	// namesDomain is set once a record or an $ORIGIN shows that the file is about the domain.
	namesDomain           bool
	count, generatedBytes int
	records               []record.Record
}

// A recordLine is a record's statement in its fields, before the parser reads it.
type recordLine struct {
	// owner is empty where the record goes on with the name before it.
	owner string
	// options are the TTL, the class and whatever else stands before the type.
	options []string
	// kind is the type in upper case, and empty where no word is one.
	kind    string
	data    []word
	comment string
	// dropped marks a line that is no record of the zone.
	dropped bool
	// opaque marks a type that the parser lacks, whose data is kept as written.
	opaque bool
}

func splitRecord(s statement) recordLine {
	l, words := recordLine{comment: s.comment}, s.words
	if !s.indented {
		l.owner, words = words[0].text, words[1:]
	}
	for i, w := range words {
		upper := strings.ToUpper(w.text)
		_, isType := dns.StringToType[upper]
		_, isClass := dns.StringToClass[upper]
		if isType && !isClass || slices.Contains(aliasTypes, upper) || strings.HasPrefix(upper, "TYPE") {
			l.kind, l.data = upper, words[i+1:]
			break
		}
		l.options = append(l.options, w.text)
	}
	return l
}

// statedTTL is the index of the TTL among the options, or -1.
func (l *recordLine) statedTTL() int {
	return slices.IndexFunc(l.options, func(option string) bool { return option[0] >= '0' && option[0] <= '9' })
}

func (z *reader) read(s statement) error {
	belongs, err := z.parts.follow(s, z.domain)
	if len(s.words) == 0 { // follow never fails on a comment
		return z.readDNSimpleComment(s.comment)
	}
	if !belongs {
		return err
	}
	switch s.keyword() {
	case "$INCLUDE":
		return errors.New("$INCLUDE is refused, since it would read other files; paste that file's records in, or parse it separately")
	case "$GENERATE":
		return z.generate(s)
	case "$TTL":
		if len(s.words) == 2 && !z.isTTL(s.words[1].text) {
			return notATTL(s.words[1].text)
		}
		inherited, err := z.afterDirective(s)
		z.ttl, z.ttlSource = inherited.Ttl, fileDefault
		return err
	case "$ORIGIN":
		return z.setOrigin(s)
	default:
		return z.add(splitRecord(s))
	}
}

func (z *reader) isTTL(text string) bool {
	_, err := z.parse("$TTL " + text + "\n@ TXT x")
	return err == nil
}

func notATTL(text string) error {
	return fmt.Errorf("%q is not a TTL; give a whole number of seconds from 1 to %d, such as 3600", record.Shorten(text), record.MaxTTL)
}

// afterDirective has the parser read a directive, and gives what a record after it inherits.
func (z *reader) afterDirective(s statement) (dns.RR_Header, error) {
	text := joinWords(s.words)
	rr, err := z.parse(text + "\n@ TXT x")
	if err != nil {
		return dns.RR_Header{}, fmt.Errorf("%w; give it one value, as in \"$TTL 3600\" or \"$ORIGIN %s.\": %s",
			err, z.domain, record.Printable(text))
	}
	return *rr.Header(), nil
}

func (z *reader) setOrigin(s statement) error {
	if len(s.words) == 2 {
		name := &s.words[1].text
		// No one means example.com.example.com.
		if _, inDomain := record.CutDomain(record.BareHost(*name), z.domain); inDomain {
			*name = dns.Fqdn(*name)
		}
		opensFile := !z.namesDomain && !z.parts.seen() && z.origin == z.domain+"."
		if opensFile && !dns.IsFqdn(*name) && record.IsPlainlyFullName(record.BareHost(*name)) {
			return fmt.Errorf("the file opens with the $ORIGIN %s, which lies %w %s; "+
				"check that it is the right file, or write a name of this domain in full", record.Printable(*name), record.ErrOutsideDomain, z.domain)
		}
		z.originIsRelative = !dns.IsFqdn(*name) && (*name != record.Apex || z.originIsRelative)
	}
	inherited, err := z.afterDirective(s)
	z.origin = inherited.Name
	z.namesDomain = z.namesDomain || record.BareHost(unescapeName(z.origin)) == z.domain
	return err
}

func (z *reader) countRecord() error {
	z.count++
	if z.count > record.MaxPerZone {
		return fmt.Errorf("the file makes more than %d records, the limit for one zone; narrow its $GENERATE ranges or split it",
			record.MaxPerZone)
	}
	return nil
}

func (z *reader) add(l recordLine) error {
	if err := z.countRecord(); err != nil {
		return err
	}
	for _, habit := range hostHabits {
		if err := habit(z, &l); err != nil || l.dropped {
			return err
		}
	}
	rr, err := z.parseRecord(l)
	if err != nil {
		return err
	}
	z.inheritFrom(rr, l.statedTTL() >= 0)
	if rr.Header().Rrtype == dns.TypeSOA && z.owner == "." {
		return nil // Cloudflare's older exports put it at the root.
	}
	r, err := FromRR(z.domain, rr)
	if err != nil {
		return err
	}
	if l.opaque {
		r.Type, r.Content = l.kind, joinWords(l.data)
	}
	if r.Type == "SOA" && z.isForeignSOA(r, l) {
		return fmt.Errorf("the SOA is that of %s, which lies %w %s; check that it is the right file",
			record.Printable(r.Name), record.ErrOutsideDomain, z.domain)
	}
	z.namesDomain = true
	if r.Type != "SOA" && r.SetKey() != (record.SetKey{Name: record.Apex, Type: "NS"}) {
		z.records = append(z.records, r)
	}
	return nil
}

// isForeignSOA reports whether an SOA lies in the domain only because another domain's name lacks its final dot.
func (z *reader) isForeignSOA(soa record.Record, l recordLine) bool {
	spelledInFull := dns.IsFqdn(l.owner) || z.origin == "." || cmp.Or(l.owner, record.Apex) == record.Apex && !z.originIsRelative
	return !spelledInFull && strings.Contains(soa.Name, ".") && soa.Name != z.domain
}

// inheritFrom follows BIND: without $TTL, the SOA's last field holds if no TTL
// was stated up to there, and otherwise the last one stated.
func (z *reader) inheritFrom(rr dns.RR, statesTTL bool) {
	z.owner = rr.Header().Name
	switch soa, isSOA := rr.(*dns.SOA); {
	case statesTTL && z.ttlSource != fileDefault:
		z.ttl, z.ttlSource = rr.Header().Ttl, lastStated
	case isSOA && z.ttlSource == hoverDefault:
		z.ttl, z.ttlSource = soa.Minttl, fileDefault
	}
}

func (z *reader) parseRecord(l recordLine) (dns.RR, error) {
	owner := cmp.Or(l.owner, z.owner)
	switch {
	case owner == "":
		return nil, errors.New("the record has no name, and none comes before it; start the line with a name or @")
	case l.kind != "" && len(l.data) == 0:
		return nil, fmt.Errorf("the %s record has no data; complete or remove it", record.Printable(l.kind))
	case owner[0] == '$':
		owner = `\` + owner // A name, however it came about, is no directive.
	}
	head, data := strings.Join(append([]string{owner}, l.options...), " "), l.kind+" "+joinWords(l.data)
	if l.opaque {
		data = "TXT x"
	}
	rr, err := z.parse(head + " " + data)
	if err != nil {
		if i := l.statedTTL(); i >= 0 && l.kind != "" && !z.isTTL(l.options[i]) {
			return nil, notATTL(l.options[i])
		}
		if l.isText() {
			data = l.kind + " …" // The value may be a secret.
		}
		return nil, fmt.Errorf("%w; correct or remove it (a record is \"name [ttl] [IN] type data\"): %s",
			err, record.Printable(strings.TrimSpace(head+" "+data)))
	}
	return rr, nil
}

// parse gives the first record of the text.
func (z *reader) parse(text string) (dns.RR, error) {
	// The parser takes a record that lacks part of its data for whole when it comes last.
	parser := dns.NewZoneParser(strings.NewReader(text+"\n\n"), z.origin, "")
	parser.SetDefaultTTL(z.ttl)
	if rr, ok := parser.Next(); ok {
		return rr, nil
	}
	if err := parser.Err(); err != nil {
		return nil, errors.New(record.Printable(parserErrorPattern.ReplaceAllString(err.Error(), "$1")))
	}
	return nil, errors.New("the line is not a record")
}
