package lint_test

import (
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/stretchr/testify/require"
)

func TestQuotingStandsForWhatItCauses(t *testing.T) {
	key := rsaKey(2048)
	splitKey := `s._domainkey TXT v=DKIM1; p=` + key[:100] + `""` + key[100:]
	for _, tc := range []struct{ zone, ignore, want string }{
		{splitKey, "", "txt-quoting"},
		{`s._domainkey TXT v=DKIM1\; k=rsa\; p=` + key[:100] + `" "` + key[100:], "", "txt-quoting"},
		{`s._domainkey TXT v=DKIM1; p=` + key + `"`, "", "txt-quoting"},
		{`@ TXT v=spf1 ip4:192.0" ".2.1 -all`, "", "txt-quoting"},
		{`@ TXT v=spf1 mx -all"`, "", "txt-quoting"},
		{`_dmarc TXT v=DMARC1\; p=none`, "", "txt-quoting"},
		{`_dmarc TXT v=DMARC1; p=none; pct=5""0`, "", "txt-quoting?"},
		{`_mta-sts TXT v=STSv1\; id=1`, "", "txt-quoting"},
		{`_smtp._tls TXT v=TLSRPTv1\; rua=mailto:a@example.com`, "", "txt-quoting"},
		{"@ TXT \u200bv=spf1 mx -all", "", "txt-quoting"},
		{"@ TXT \u2060\"v=spf1 mx -all\"", "", "txt-quoting"},
		{`@ TXT 'v=spf1 mx -all'`, "", "txt-quoting"},
		{`@ TXT "v=spf1 mx -all”`, "", "txt-quoting"},
		{`@ TXT "v=spf1 mx -all`, "", "txt-quoting"},
		{`_dmarc TXT “v=DMARC1; p=none”`, "", "txt-quoting"},
		{`s._domainkey TXT ‘v=DKIM1; p=` + key + `’`, "", "txt-quoting"},
		{`s._domainkey TXT „k=rsa; p=` + key + `“`, "", "txt-quoting"},
		{`@ TXT “a motto” | @ TXT 'token'`, "", ""},
		// A fault of another record, or one that outlasts the quoting, is still shown.
		{splitKey + ` | t._domainkey TXT v=DKIM1; p=AAAA`, "", "txt-quoting dkim-key"},
		{splitKey[:len(splitKey)-40], "", "dkim-key txt-quoting?"},
		// Ignoring one of the two rules does not change the other.
		{splitKey, "txt-quoting", "dkim-key"},
		{splitKey, "dkim-key", "txt-quoting?"},
	} {
		ignore, err := lint.ParseIgnore(lint.SplitIgnore(tc.ignore))
		require.NoError(t, err)
		require.Equal(t, tc.want, summary(ignore.Filter(domain, lint.Check(zone(tc.zone)))), tc.zone)
	}
}

func TestAFaultBesideQuotingIsWordedWithoutIt(t *testing.T) {
	findings := lint.Check(zone(`_dmarc TXT v=DMARC1\; p=block`))
	require.Equal(t, "dmarc-syntax txt-quoting?", summary(findings))
	require.Contains(t, findings[0].Message, `do not know the policy "p=block"`)
}
