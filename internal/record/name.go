package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

const (
	maxLabelBytes = 63
	maxNameBytes  = 253
)

// ErrOutsideDomain marks a full name that belongs to another domain.
var ErrOutsideDomain = errors.New("outside the domain")

// Underscores are ordinary in DNS, though not in the host names that IDNA is strict about.
var idnaProfile = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.Transitional(false))

// ParseDomain normalises a registered domain: lower case, punycode, no final dot.
// Like ParseHost and ParseName, it returns its best reading beside an error.
func ParseDomain(text string) (string, error) {
	// Punctuation passes: some registries have sold such names, and a mistaken one is not found in the account.
	domain, err := ParseHost(fold(text))
	if err != nil {
		return domain, fmt.Errorf("%q is not a domain: give the name as Hover lists it, such as \"example.com\"", Shorten(text))
	}
	return domain, nil
}

// ParseHost normalises the full name of a host.
func ParseHost(text string) (string, error) {
	host, lenient := strings.TrimSuffix(fold(text), "."), BareHost(text)
	if strings.Contains(host, "/") {
		return lenient, fmt.Errorf("%q is not a host name; leave out the scheme and the path", Shorten(text))
	}
	if host == Apex {
		return lenient, errors.New(`"@" is not a host name; write the domain's full name`)
	}
	if strings.Contains(host, Apex) {
		return lenient, fmt.Errorf(`%q is not a host name, since it holds "@"; write the host's full name, such as "www.example.com"`,
			Shorten(text))
	}
	if err := cmp.Or(CheckPunctuation(text), checkLabels(host, "-_")); err != nil {
		return lenient, fmt.Errorf("%q is not a host name: %w", Shorten(text), err)
	}
	lastDot := strings.LastIndex(host, ".")
	if lastDot < 0 {
		return lenient, fmt.Errorf("%q has only one label; write the host's full name, such as %q", text, host+".example.com")
	}
	if isDigits(host[lastDot+1:]) {
		return lenient, fmt.Errorf("%q is an address, not a host name; give the address an A record and name that", text)
	}
	return host, nil
}

// ParseName gives a record's name relative to the domain. An empty domain
// stands for one that is not known yet, which any full name may lie in.
func ParseName(domain, text string) (string, error) {
	name, absolute := strings.CutSuffix(fold(text), ".")
	if !absolute && (name == "" || name == Apex) {
		return Apex, nil
	}
	relative, inDomain := CutDomain(name, domain)
	switch {
	case name == domain && domain != "":
		return Apex, nil
	case absolute && !inDomain && domain != "":
		return name, fmt.Errorf("name %q ends in a dot, so it is a full name, and it lies %w %s; drop the dot or correct the name",
			Shorten(text), ErrOutsideDomain, domain)
	}
	if relative == "*" {
		return relative, nil
	}
	if strings.Contains(relative, Apex) {
		return relative, fmt.Errorf(`name %q is not valid: "@" cannot be part of a longer name; `+
			`write "@" for the domain itself, or a name such as "www" for one below it`, Shorten(text))
	}
	if err := cmp.Or(CheckPunctuation(text), checkLabels(strings.TrimPrefix(relative, "*."), "-_+")); err != nil {
		return relative, fmt.Errorf("name %q is not valid: %w", Shorten(text), err)
	}
	if len(relative)+1+len(domain) > maxNameBytes {
		return relative, fmt.Errorf("name %q is over %d characters with the domain; shorten it", Shorten(text), maxNameBytes)
	}
	return relative, nil
}

// IsPlainlyFullName reports whether a name ends in a suffix that no one would choose as a label,
// such as com or co.uk. Many ordinary labels are top-level domains too, as in "api.dev".
func IsPlainlyFullName(name string) bool {
	suffix, _ := publicsuffix.PublicSuffix(name)
	return name != suffix && (strings.Contains(suffix, ".") || slices.Contains([]string{"com", "net", "org"}, suffix))
}

// Parent takes off a name's first label. The last one gives way to Apex.
func Parent(name string) string {
	if _, parent, found := strings.Cut(name, "."); found {
		return parent
	}
	return Apex
}

// CutDomain takes the domain off the end of a name that has no final dot.
func CutDomain(name, domain string) (relative string, found bool) {
	if domain == "" {
		return name, false
	}
	if name == domain {
		return Apex, true
	}
	return strings.CutSuffix(name, "."+domain)
}

// BareHost is the comparable form of any name, valid or not.
func BareHost(text string) string {
	return strings.TrimRightFunc(fold(text), func(r rune) bool { return r == '.' || IsBlank(r) })
}

// fold gives lower case and punycode. It goes label by label, so that IDNA's
// rules never judge a label that is plain ASCII already.
func fold(text string) string {
	text = strings.TrimFunc(text, IsBlank)
	if isASCII(text) {
		return strings.ToLower(text)
	}
	labels := strings.Split(text, ".")
	for i, label := range labels {
		if isASCII(label) {
			labels[i] = strings.ToLower(label)
		} else if ascii, err := idnaProfile.ToASCII(label); err == nil && utf8.ValidString(label) {
			labels[i] = ascii
		}
	}
	return strings.TrimFunc(strings.Join(labels, "."), IsBlank)
}

func checkLabels(name, punctuation string) error {
	if len(name) > maxNameBytes {
		return fmt.Errorf("it is over %d characters; shorten it", maxNameBytes)
	}
	for label := range strings.SplitSeq(name, ".") {
		if label == "" {
			return errors.New("it has an empty label; look for a stray dot or a missing value")
		}
		if len(label) > maxLabelBytes {
			return fmt.Errorf("a label is over %d characters; shorten it", maxLabelBytes)
		}
		for _, r := range label {
			if r == '*' {
				return errors.New("a * can only be the whole first label of a record's name")
			}
			if (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune(punctuation, r) {
				return fmt.Errorf("it holds %q; use letters, digits, hyphens and underscores", r)
			}
		}
	}
	return nil
}

// IsBlank includes the invisible characters that come along with pasted text.
func IsBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
