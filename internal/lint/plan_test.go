package lint_test

import (
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/lint"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBesideLive(t *testing.T) {
	live := records("www A 192.0.2.2 | www A 192.0.2.1 | www 300 A 192.0.2.1 | www TXT a | @ MX 10 mx.example.net")
	for created, want := range map[string]string{
		"www A 192.0.2.3": "beside-live", "@ MX 20 mx.example.org": "beside-live",
		"www 60 A 192.0.2.1": "", "www AAAA 2001:db8::1": "", "www TXT b": "", "blog A 192.0.2.3": "",
	} {
		assert.Equal(t, want, summary(lint.BesideLive(records(created)[0], live)), created)
	}
	require.Contains(t, lint.BesideLive(records("www A 192.0.2.3")[0], live)[0].Message, `has A "192.0.2.1", "192.0.2.2". `)
}

func TestMailStops(t *testing.T) {
	const own, hovers = "@ MX 10 a.example.net | @ MX 20 b.example.net", "@ MX " + sandbox.HoverMail
	for _, c := range []struct {
		before, after string
		hasHoverMail  bool
		want          string
	}{
		{own, "", false, "mail-stops"},
		{own, "sub MX 10 a.example.net", false, "mail-stops"},
		{hovers, "", true, "mail-stops"},
		{hovers, "", false, ""},
		{own, "@ MX 20 b.example.net", false, ""},
		{own, "@ MX 0 .", false, "mail-stops"},
		{hovers, "@ MX 0 .", false, ""},
		{"@ MX 0 .", "", false, ""},
		{"sub MX 10 a.example.net", "sub CNAME example.net", false, ""},
	} {
		assert.Equal(t, c.want, summary(lint.MailStops(records(c.before), zone(c.after), c.hasHoverMail)), c)
	}
	assert.Empty(t, lint.MailStops(records(own), lint.Zone{Uncertain: func(record.SetKey) bool { return true }}, false))
}

func TestForwardStops(t *testing.T) {
	const apex = "@ A " + hover.ParkingAddress
	assert.Equal(t, "forward-stops", summary(lint.ForwardStops(records(apex), zone("@ A 192.0.2.1"), func() bool { return true })))
	assert.Empty(t, lint.ForwardStops(records(apex), zone("@ A 192.0.2.1"), func() bool { return false }))

	notAsked := func() bool { return assert.Fail(t, "the forward was read, which costs a request") }
	assert.Empty(t, lint.ForwardStops(records(apex+" | "+parking), zone("@ 300 A "+hover.ParkingAddress), notAsked))
	assert.Empty(t, lint.ForwardStops(records("@ A 192.0.2.1"), zone(""), notAsked))
	assert.Empty(t, lint.ForwardStops(records(apex), lint.Zone{Uncertain: func(record.SetKey) bool { return true }}, notAsked))
}
