package record

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// TXTChunkBytes is the most that one string of a TXT record holds in DNS.
	TXTChunkBytes = 255
	// MaxTXTBytes bounds a declared TXT value. The largest DKIM keys take under 1,500.
	MaxTXTBytes = 16_384
)

const quotedChunk = `"(?:[^"\\]|\\.)*"`

var (
	chunkPattern = regexp.MustCompile(`(?s)` + quotedChunk)
	// Key generators print their chunks inside parentheses.
	chunkedPattern = regexp.MustCompile(`(?s)^\s*(?:(?:` + quotedChunk + `\s*)+|\(\s*(?:` + quotedChunk + `\s*)+\)\s*)$`)
	// kindPattern finds "v=spf1", or a word before "=". The padding of a base64 token is no such "=".
	kindPattern = regexp.MustCompile(`^(?i:v=[^;\s]+|([a-z][\w.-]*)=[^=])`)
)

// TXTKind gives what a TXT value says that it is for, or "" for a bare token and for other types.
func (r Record) TXTKind() string {
	match := kindPattern.FindStringSubmatch(r.Content)
	if r.Type != TXT || match == nil {
		return ""
	}
	return strings.ToLower(cmp.Or(match[1], match[0]))
}

// IsLongTXT reports whether the record needs more than one string in DNS.
func (r Record) IsLongTXT() bool { return r.Type == TXT && len(r.Content) > TXTChunkBytes }

// MayBeCutFrom reports whether Hover could have stored the record for a long TXT value, by keeping only its start.
func (r Record) MayBeCutFrom(sent Record) bool {
	return sent.IsLongTXT() && r.SetKey() == sent.SetKey() && len(r.Content) > TXTChunkBytes/2 && strings.HasPrefix(sent.Content, r.Content)
}

// LooksPasted reports whether a TXT value has characters that web pages and word
// processors slip in, and that break an SPF or DKIM record unseen.
func (r Record) LooksPasted() bool {
	return r.Type == TXT && (strings.ContainsAny(r.Content, "\u00a0\u200b") || strings.HasPrefix(r.Content, "“"))
}

func parseTXT(text string) (string, error) {
	value := txtValue(text)
	content := txtContent(value)
	switch {
	case strings.TrimSpace(value) == "":
		return content, errors.New("the TXT value is empty, which Hover refuses; give it text or remove the record")
	case len(value) > MaxTXTBytes:
		return content, fmt.Errorf("the TXT value has %d bytes, over the limit of %d; shorten it", len(value), MaxTXTBytes)
	case !utf8.ValidString(value):
		return content, errors.New("the TXT value is not UTF-8 text, so it cannot be sent to Hover; correct its \\DDD escapes")
	case strings.ContainsFunc(value, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }):
		return content, errors.New("the TXT value holds a line break or another control character; put it on one line, or quote each line")
	}
	return content, nil
}

// txtValue is the text that a resolver sees. The line ends and the BOM that
// file() and heredocs bring along are not part of it.
func txtValue(content string) string {
	content = strings.Trim(content, "\r\n\ufeff")
	if strings.Contains(content, `"`) && chunkedPattern.MatchString(content) {
		var joined strings.Builder
		for _, chunk := range chunkPattern.FindAllString(content, -1) {
			joined.WriteString(Unescape(chunk[1 : len(chunk)-1]))
		}
		content = joined.String()
	}
	// Terraform puts every string in NFC, so no other form could ever compare equal.
	return norm.NFC.String(content)
}

// txtContent is the bare value, unless reading that would give something else.
func txtContent(value string) string {
	if utf8.ValidString(value) && txtValue(value) == value {
		return value
	}
	return quote(value)
}

// quote writes one string as a zone file has it, in ASCII alone.
func quote(value string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, b := range []byte(value) {
		switch {
		case b == '"' || b == '\\':
			out.WriteByte('\\')
			out.WriteByte(b)
		case b < ' ' || b > '~':
			fmt.Fprintf(&out, `\%03d`, b)
		default:
			out.WriteByte(b)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// Unescape resolves the \X and \DDD escapes of RFC 1035.
func Unescape(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			i++
			digits := text[i:min(i+3, len(text))]
			if code, err := strconv.ParseUint(digits, 10, 8); err == nil && len(digits) == 3 {
				out.WriteByte(byte(code))
				i += 2
				continue
			}
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
