package lint

import (
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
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

func (c *checker) checkDKIM(r record.Record) {
	if !isSelector(r.Name) {
		return
	}
	if cause, fix := dkimFault(r.Content); cause != "" {
		c.report(RuleDKIMKey, r, "%s, so every signature with this selector fails. %s", cause, fix)
	}
}

const copyKeyAgain = "Copy the whole value again from your mail service, in one piece."

// dkimFault never quotes the key: a private one may have been pasted by mistake.
func dkimFault(value string) (cause, fix string) {
	tags := parseTags(value)
	key, hasKey := tags.find("p")
	if version, hasVersion := tags.find("v"); hasVersion && !strings.EqualFold(version.value, "DKIM1") {
		return "The version is not DKIM1", `Start the value with exactly "v=DKIM1;".`
	}
	if !hasKey {
		return "The record has no p tag with a key", copyKeyAgain
	}
	if name := tags.repeated(); name != "" {
		return fmt.Sprintf("The tag %s stands twice", quoteTerm(name)), "Keep one."
	}
	encoded := strings.Join(strings.FieldsFunc(key.value, func(r rune) bool { return r == ' ' || r == '\t' }), "")
	if encoded == "" { // revoked
		return "", ""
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
		return "The key is no RSA key", "If it is an Ed25519 key, add k=ed25519. " + copyKeyAgain
	case key == nil:
		return fmt.Sprintf("The key of %d characters is cut short or is no RSA public key", characters), copyKeyAgain
	case key.N.BitLen() < fewestRSABits:
		return fmt.Sprintf("The RSA key has %d bits, and receivers need %d", key.N.BitLen(), fewestRSABits), "Make a new key of 2048 bits."
	}
	return "", ""
}
