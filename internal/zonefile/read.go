package zonefile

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

// exportNote starts the comment in which Format notes a record that does not fit.
const exportNote = "; Hover also holds this, which a zone file cannot express: "

// ReadText takes whichever Unicode encoding the file was saved in. It stops just past the size that Parse refuses.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	return string(text), err
}

// Lines splits a text at any system's line ends.
func Lines(text string) iter.Seq[string] { return strings.Lines(lineEnds.Replace(text)) }

// ParseWithNotes is Parse, followed by the records that Format could only note in comments.
func ParseWithNotes(text, domain string) ([]record.Record, error) {
	records, err := Parse(text, domain)
	if err != nil {
		return nil, err
	}
	// An export would only have noted such a record, so here it is a slip that must not be passed over.
	for _, r := range records {
		if record.Writable(r.Type) && !Fits(domain, r) {
			return nil, fmt.Errorf("%s is not a record that can be written; correct or remove it", r)
		}
	}
	inDomain := false
	for line := range Lines(text) {
		if origin, isOrigin := strings.CutPrefix(line, "$ORIGIN "); isOrigin {
			inDomain = strings.TrimSpace(origin) == domain+"."
		}
		if note, isNote := strings.CutPrefix(line, exportNote); isNote && inDomain {
			if r, err := ParseNote(note); err == nil && !Restorable(domain, r) {
				records = append(records, r)
			}
		}
	}
	return records, nil
}

// FormatNote spells any record in one line of ASCII, for a comment. This is a stored format.
func FormatNote(r record.Record) string {
	return fmt.Sprintf("%+q %d %+q %+q", r.Name, r.TTL, r.Type, r.Content)
}

// ParseNote is the reverse of FormatNote.
func ParseNote(note string) (r record.Record, err error) {
	_, err = fmt.Sscanf(note, "%q %d %q %q", &r.Name, &r.TTL, &r.Type, &r.Content)
	return r, err
}
