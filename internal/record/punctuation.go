package record

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// allowedPunctuation is what IDNA2008 allows beside letters, marks and digits, in the context that each needs (RFC 5892).
var allowedPunctuation = regexp.MustCompile(`[lL]·[lL]|[\p{Han}\p{Hiragana}\p{Katakana}ー][・･]|[・･][\p{Han}\p{Hiragana}\p{Katakana}]|` +
	`\p{Hebrew}[\x{05F3}\x{05F4}]|\x{0375}\p{Greek}|[\x{06FD}\x{06FE}\x{0F0B}\x{3007}\x{200C}\x{200D}]`)

// CheckPunctuation refuses a typographic dash, a curly quote or another symbol in a name, which punycode would
// turn into a valid name that nobody meant. A name in punycode passes, so whatever Hover holds can be declared.
func CheckPunctuation(name string) error {
	if isASCII(name) {
		return nil
	}
	isSymbol := func(r rune) bool { return r > unicode.MaxASCII && !unicode.In(r, unicode.L, unicode.M, unicode.Nd) }
	for _, r := range allowedPunctuation.ReplaceAllString(name, "") {
		if !isSymbol(r) || IsBlank(r) {
			continue
		}
		// Some stand for a plain character, as the ideographic full stop does for a dot.
		if mapped, _ := idnaProfile.ToUnicode(string(r)); strings.ContainsFunc(mapped, isSymbol) || strings.Contains(mapped, " ") {
			return fmt.Errorf("it holds %#U, which may have come with pasted text; "+
				"type the name again by hand, or write it in its xn-- form if the character is meant", r)
		}
	}
	return nil
}
