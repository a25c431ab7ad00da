package export_test

import (
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/stretchr/testify/require"
)

func TestSettings(t *testing.T) {
	info := hover.Domain{Name: "example.com", Switches: map[hover.Setting]hover.Switch{hover.Locked: hover.On, hover.AutoRenew: hover.Off}}
	require.Equal(t, `
import {
  to = hover_domain_settings.example_com
  id = "example.com"
}

resource "hover_domain_settings" "example_com" {
  domain = "example.com"

  locked     = true
  auto_renew = false
}

import {
  to = hover_forward.example_com
  id = "example.com"
}

resource "hover_forward" "example_com" {
  domain = "example.com"

  url     = "https://example.org/$${page}"
  stealth = true
}
`, export.Settings(info, hover.Forward{URL: "https://example.org/${page}", Stealth: true}))

	for _, state := range []hover.Switch{hover.Unset, hover.Unsupported, hover.Unrecognised} {
		info.Switches[hover.WhoisPrivacy] = state
		require.NotContains(t, export.Settings(info, hover.Forward{}), "whois_privacy")
	}
	require.NotContains(t, export.Settings(info, hover.Forward{}), "hover_forward")
	require.NotContains(t, export.Settings(info, hover.Forward{URL: "https://example.org", StealthUnknown: true}), "stealth")
	for _, url := range []string{
		"example.org", "https://me:secret@example.org", "https://example.org/a b", "ftp://example.org", "http://intranet",
	} {
		text := export.Settings(info, hover.Forward{URL: url})
		require.Contains(t, text, "# hover_forward cannot declare")
		require.NotContains(t, text, url)
	}
}
