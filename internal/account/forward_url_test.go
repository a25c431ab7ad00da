package account_test

import (
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/stretchr/testify/require"
)

func TestForwardRefusesATypographicDashOnlyInItsHost(t *testing.T) {
	_, err := account.ParseForwardURL("https://my–shop.example.org/")
	require.ErrorContains(t, err, "U+2013")
	_, err = account.ParseForwardURL("https://bücher.example.org/1914–1918")
	require.NoError(t, err)
}
