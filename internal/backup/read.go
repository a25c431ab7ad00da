package backup

import (
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// exportNote starts the comment in which an export notes a record.
const exportNote = "; Hover also holds this, which a zone file cannot express: "

// Read opens a domain's point.
func Read(path, domain string) (Point, error) {
	text, err := readText(path)
	if err != nil {
		return Point{}, err
	}
	return parsePoint(text, domain)
}

// ReadAny opens a point or any other zone file. Another file gives a Point with only its domain and records.
func ReadAny(path, domain string) (point Point, wasPoint bool, err error) {
	text, err := readText(path)
	if err != nil {
		return Point{}, false, err
	}
	if isPoint(text) {
		point, err = parsePoint(text, domain)
		return point, true, err
	}
	records, err := record.ParseZoneFile(text, domain)
	if err != nil {
		return Point{}, false, err
	}
	// An export would only have noted such a record, so here it is a slip that must not be passed over.
	for _, r := range records {
		if record.Writable(r.Type) && !record.FitsZoneFile(domain, r) {
			return Point{}, false, fmt.Errorf("%s is not a record that can be written; correct or remove it", r)
		}
	}
	return Point{Domain: domain, Records: append(records, notedInExport(text, domain)...)}, false, nil
}

func notedInExport(text, domain string) (noted []record.Record) {
	inDomain := false
	for line := range lines(text) {
		if origin, isOrigin := strings.CutPrefix(line, "$ORIGIN "); isOrigin {
			inDomain = strings.TrimSpace(origin) == domain+"."
		}
		if note, isNote := strings.CutPrefix(line, exportNote); isNote && inDomain {
			if r, err := parseNoted(note); err == nil && !Restorable(domain, r) {
				noted = append(noted, r)
			}
		}
	}
	return noted
}

func lines(text string) iter.Seq[string] {
	return strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
}

// readText takes whichever Unicode encoding the file was saved in. It stops just past the size that the parser refuses.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), record.MaxZoneFileBytes+1))
	return string(text), err
}
