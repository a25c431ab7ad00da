package lint

import (
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const fewestRSABits = 1024

// isSelector leaves out _domainkey itself and names such as _adsp._domainkey, which hold policies.
func isSelector(name string) bool {
	return !strings.HasPrefix(name, "_") && strings.Contains(name+".", "._domainkey.")
}

func isDKIMKey(r record.Record) bool {
	if !isSelector(r.Name) {
		return false
	}
	_, hasKey := parseTags(r.Content).find("p")
	return hasKey
}

var (
	// misspeltSelectorPattern is a name that ends in anything like _domainkey.
	misspeltSelectorPattern = regexp.MustCompile(`domain[_-]?keys?$`)
	// meantAsKeyPattern is a value with a tag that only keys have, or a bare key.
	meantAsKeyPattern = regexp.MustCompile(`(?i)(?:^|[; "])(?:v *= *dkim|dkim[0-9]|[kp] *=)|^[a-z0-9+/]{40,}[a-z0-9+/ ]*=*$|-----BEGIN`)
	hostNamePattern   = regexp.MustCompile(`(?i)^(?:[a-z0-9_-]+\.)+[a-z][a-z0-9-]+\.?$`)
)

func (c *checker) checkDKIM(r record.Record) {
	switch {
	case !isSelector(r.Name):
		c.checkDKIMName(r)
	case hostNamePattern.MatchString(r.Content):
		c.report(RuleDKIMKey, r, "The value is a host name, not a key, so every signature with this selector fails. "+
			"This should be a CNAME: change the record's type.")
	case meantAsKeyPattern.MatchString(r.Content):
		if cause, fix := dkimFault(r.Content); cause != "" {
			c.report(RuleDKIMKey, r, "%s, so every signature with this selector fails. %s", cause, fix)
		}
	}
}

// checkDKIMName passes a key at any other name, since a CNAME in any domain may lead there.
func (c *checker) checkDKIMName(r record.Record) {
	isMisspelt := misspeltSelectorPattern.MatchString(r.Name) && !strings.HasSuffix("."+r.Name, "._domainkey")
	if r.Name != record.Apex && !isMisspelt {
		return
	}
	tags := parseTags(r.Content)
	version, _ := tags.find("v")
	key, _ := tags.find("p")
	if version.value == "DKIM1" && key.value != "" && !slices.ContainsFunc(c.aliasesOf[r.FQDN(c.Domain)], isSelector) {
		c.report(RuleDKIMName, r, `Receivers ask for a DKIM key at SELECTOR._domainkey, so none will see this one. `+
			`Give it the name that your mail service states, such as "s1._domainkey".`)
	}
}

const copyKeyAgain = "Copy the whole value again from your mail service, in one piece."

// dkimFault never quotes the key: a private one may have been pasted by mistake.
func dkimFault(value string) (cause, fix string) {
	tags := parseTags(value)
	key, hasKey := tags.find("p")
	if version, hasVersion := tags.find("v"); hasVersion && version.value != "DKIM1" {
		return "The version is not DKIM1", `Start the value with exactly "v=DKIM1;".`
	}
	if !hasKey {
		return "The record has no p tag with a key", copyKeyAgain
	}
	if name := tags.repeated(); name != "" {
		return fmt.Sprintf("The tag %s appears twice", quoteTerm(name)), "Keep one."
	}
	encoded := strings.Join(strings.FieldsFunc(key.value, func(r rune) bool { return r == ' ' || r == '\t' }), "")
	if encoded == "" { // revoked
		return "", ""
	}
	if hashes, found := tags.find("h"); found && !hashes.lists("sha256") {
		return fmt.Sprintf("The tag %s does not allow sha256", quoteTerm(hashes.written)), "Write h=sha256, or remove the tag."
	}
	if services, found := tags.find("s"); found && !services.lists("*", "email", "tlsrpt") {
		return fmt.Sprintf("The tag %s does not allow email", quoteTerm(services.written)), "Write s=email, or remove the tag."
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil {
		return fmt.Sprintf("The key of %d characters is cut short or is not base64", len(encoded)), copyKeyAgain
	}
	switch kind, _ := tags.find("k"); strings.ToLower(kind.value) {
	case "", "rsa":
		return rsaFault(data, len(encoded))
	case "ed25519":
		if len(data) != ed25519.PublicKeySize {
			return fmt.Sprintf("The Ed25519 key has %d bytes, not %d", len(data), ed25519.PublicKeySize),
				"Give the bare key in base64, without a PEM or ASN.1 wrapping."
		}
	default:
		return fmt.Sprintf("Receivers do not know the key type %s", quoteTerm(kind.written)),
			"Give k=rsa or k=ed25519, and a semicolon before the next tag."
	}
	return "", ""
}

// rsaFault takes both encodings: the RFC names PKCS #1, and nearly everyone publishes the other.
func rsaFault(data []byte, characters int) (cause, fix string) {
	key, err := x509.ParsePKCS1PublicKey(data)
	if err != nil {
		parsed, _ := x509.ParsePKIXPublicKey(data)
		key, _ = parsed.(*rsa.PublicKey)
	}
	switch {
	case key == nil && len(data) == ed25519.PublicKeySize:
		return "The key is not an RSA key", "If it is an Ed25519 key, add k=ed25519. " + copyKeyAgain
	case key == nil:
		return fmt.Sprintf("The key of %d characters is cut short or is not an RSA public key", characters), copyKeyAgain
	case key.N.BitLen() < fewestRSABits:
		return fmt.Sprintf("The RSA key has %d bits, and receivers need %d", key.N.BitLen(), fewestRSABits), "Make a new key of 2048 bits."
	}
	return "", ""
}
