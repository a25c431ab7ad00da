package hover

import (
	"encoding/base32"
	"errors"
	"strings"

	"github.com/pquerna/otp"
)

// minSecretBytes tells a secret from a six-digit code typed in its place.
const minSecretBytes = 10

// parseTOTPSecret takes the secret as Hover shows it, or as an otpauth:// URI.
// A code can be made from any secret that it accepts.
func parseTOTPSecret(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	if key, err := otp.NewKeyFromURL(text); err == nil && strings.HasPrefix(strings.ToLower(text), "otpauth://") {
		text = key.Secret()
	}
	secret := strings.ToUpper(strings.NewReplacer("-", "", "=", "", "\ufeff", "").Replace(strings.Join(strings.Fields(text), "")))
	// Without its padding, the decoder would let a stray last character pass.
	padded := secret + strings.Repeat("=", (8-len(secret)%8)%8)
	if raw, err := base32.StdEncoding.DecodeString(padded); err != nil || len(raw) < minSecretBytes {
		return "", errors.New("totp_secret (HOVER_TOTP_SECRET or HOVER_TOTP_SECRET_FILE) is not a TOTP secret; " +
			"give all 26 letters and digits that Hover shows " +
			"when you set up an authenticator app, or the otpauth:// URI, and not a six-digit code")
	}
	return secret, nil
}
