package backup

import (
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// ReadText gives the text of a point or any other zone file, in whichever
// Unicode encoding it was saved. It stops just past the size that the parser refuses.
func ReadText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), record.MaxZoneFileBytes+1))
	return string(text), err
}
