package account_test

import (
	"testing"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/stretchr/testify/require"
)

func single(role account.Role, line, id string) account.Intent {
	return account.Intent{Domain: domain, IsRecord: true, Stakes: []account.Stake{{Entry: record.Entry{Record: recordtest.Record(line), ID: id}, Role: role}}}
}

func TestLedgerFindsTheSameTroubleInEitherOrder(t *testing.T) {
	const www, alias = "www A 192.0.2.1", "www CNAME host.example.net"
	unknownAlias := single(account.Writes, "www CNAME "+account.UnknownContent, "")
	emptyZone := account.Intent{Domain: domain, Zone: &account.Zone{}}
	for name, test := range map[string]struct {
		a, b account.Intent
		want []account.Trouble
	}{
		"kept and dropped":      {single(account.Keeps, www, "dns1"), single(account.Drops, www, "dns1"), []account.Trouble{account.Lost}},
		"dropped by a zone":     {single(account.Keeps, www, "dns1"), single(account.Drops, www, ""), []account.Trouble{account.Lost}},
		"perhaps kept":          {single(account.Undecided, www, "dns1"), single(account.Drops, www, "dns1"), []account.Trouble{account.Lost}},
		"perhaps dropped":       {single(account.Undecided, www, "dns1"), single(account.Keeps, www, "dns1"), []account.Trouble{account.Lost}},
		"another copy dropped":  {single(account.Keeps, www, "dns1"), single(account.Drops, www, "dns2"), nil},
		"dropped by both":       {single(account.Drops, www, "dns1"), single(account.Drops, www, "dns1"), nil},
		"shared":                {single(account.Keeps, www, "dns1"), single(account.Writes, www, ""), nil},
		"renamed":               {single(account.Drops, www, "dns1"), single(account.Writes, www, ""), []account.Trouble{account.Renamed}},
		"swapped":               {single(account.Drops, www, "dns1"), single(account.Writes, alias, ""), nil},
		"clashing":              {single(account.Keeps, www, "dns1"), single(account.Writes, alias, ""), []account.Trouble{account.Clashing}},
		"clashing since before": {single(account.Keeps, www, "dns1"), single(account.Keeps, alias, "dns2"), nil},
		"two TTLs for one":      {single(account.Writes, www, ""), single(account.Writes, "www 60 A 192.0.2.1", ""), []account.Trouble{account.Disputed}},
		"two TTLs in a set":     {single(account.Writes, www, ""), single(account.Writes, "www 60 A 192.0.2.2", ""), []account.Trouble{account.MixedTTLs}},
		"CNAME of any content":  {single(account.Keeps, alias, "dns1"), unknownAlias, nil},
		"any CNAME and an A":    {single(account.Keeps, www, "dns1"), unknownAlias, []account.Trouble{account.Clashing}},
		"inside a zone":         {single(account.Writes, www, ""), emptyZone, []account.Trouble{account.Exposed}},
	} {
		for _, order := range [][2]account.Intent{{test.a, test.b}, {test.b, test.a}} {
			var ledger account.Ledger
			require.Zero(t, ledger.Enter(order[0]), name)
			var found []account.Trouble
			for trouble, records := range ledger.Enter(order[1]) {
				if len(records) > 0 {
					found = append(found, account.Trouble(trouble))
				}
			}
			require.Equal(t, test.want, found, name)

			ledger.Withdraw(order[0])
			ledger.Withdraw(order[1])
			require.Zero(t, ledger.Enter(order[1]), name)
		}
	}
}
