package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

var listCommand = command{
	name: "list", arguments: "[NAME...] [--json]", takesArguments: true,
	summary: "Print DNS records, one on each line",
	help: `Prints the account's records, or only those at and below each full NAME, such as
example.com or mail.example.com. Each line has the full name, TTL, type and value.
It only reads.

  --json  Print one array of {domain, name, fqdn, type, content, ttl}`,
	prepare: func(flags *flag.FlagSet) action {
		asJSON := flags.Bool("json", false, "")
		return func(ctx context.Context, env Environment, args []string) error {
			names := make([]string, len(args))
			for i, text := range args {
				var err error
				names[i], err = parseFullName(text)
				if err != nil {
					return usageError{notAFullName(text, "example.com or www.example.com")}
				}
			}
			return listRecords(ctx, env, names, *asJSON)
		}
	},
}

// listedRecord is an element of list --json. Scripts depend on its keys.
type listedRecord struct {
	Domain  string `json:"domain"`
	Name    string `json:"name"`
	FQDN    string `json:"fqdn"`
	Type    string `json:"type"`
	Content string `json:"content"`
	// TTL is nil where Hover lists none.
	TTL *int64 `json:"ttl"`
}

// parseFullName parses a full name, which may start with "*.".
func parseFullName(text string) (string, error) {
	host, isWildcard := strings.CutPrefix(strings.TrimSpace(text), "*.")
	fqdn, err := record.ParseHost(host)
	if isWildcard {
		fqdn = "*." + fqdn
	}
	return fqdn, err
}

// notAFullName names a pasted character if there is one, and otherwise gives the example.
func notAFullName(text, example string) error {
	return fmt.Errorf("%.60q is not a full name; %w", text, cmp.Or(record.CheckPunctuation(text), errors.New("give one such as "+example)))
}

func isAtOrBelow(name, above string) bool {
	_, found := record.CutDomain(name, above)
	return found
}

// listRecords prints what it could read, and then fails if that is not all.
func listRecords(ctx context.Context, env Environment, names []string, asJSON bool) error {
	a, err := env.account()
	if err != nil {
		return err
	}
	domains, err := domainsHolding(ctx, a, names)
	if err != nil {
		return err
	}
	holdings, err := a.Snapshot(ctx, domains)
	if err != nil {
		return err
	}
	listed, gaps := []listedRecord{}, []error{}
	for _, live := range holdings {
		entries, _ := record.Collapse(record.Filter(live.Entries, record.Entry.IsIdentified))
		for _, e := range entries {
			r := listedRecord{Domain: live.Name, Name: e.Name, FQDN: e.FQDN(live.Name), Type: e.Type, Content: e.Content}
			if !e.Missing.TTL {
				r.TTL = &e.TTL
			}
			if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return isAtOrBelow(r.FQDN, name) }) {
				listed = append(listed, r)
			}
		}
		switch {
		case live.Refusal != nil:
			gaps = append(gaps, fmt.Errorf("the records of %s are not listed: %w", live.Name, live.Refusal))
		case record.AnyUnidentified(live.Entries):
			gaps = append(gaps, fmt.Errorf("Hover lists records of %s without a name or value; look at them in the control panel", live.Name))
		case live.DelegatedElsewhere():
			env.say("Note: %s does not use Hover's nameservers, so its records at Hover have no effect.", live.Name)
		}
	}
	if asJSON {
		return errors.Join(append(gaps, writeJSON(env.Stdout, listed))...)
	}
	rows := make([][]string, len(listed))
	for i, r := range listed {
		rows[i] = []string{r.FQDN, notStated, r.Type, r.Content}
		if r.TTL != nil {
			rows[i][1] = strconv.FormatInt(*r.TTL, 10)
		}
	}
	return errors.Join(append(gaps, writeColumns(env.Stdout, rows))...)
}

// domainsHolding gives the domains that may have records at or below the names.
// With no names it gives nil, which Snapshot reads as every domain.
func domainsHolding(ctx context.Context, a *account.Account, names []string) (domains []string, err error) {
	all, err := a.Domains(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		isInAccount := false
		for _, info := range all {
			if isAtOrBelow(name, info.Name) || isAtOrBelow(info.Name, name) {
				domains, isInAccount = append(domains, info.Name), isInAccount || isAtOrBelow(name, info.Name)
			}
		}
		if !isInAccount {
			return nil, &account.GoneError{Domain: name}
		}
	}
	return domains, nil
}

// notStated stands in a column for what Hover left out.
const notStated = "unknown"

// writeColumns aligns the cells, and cuts none.
func writeColumns(out io.Writer, rows [][]string) error {
	var text bytes.Buffer
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = record.Escaped(cell)
		}
		_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t")) // a buffer cannot fail
	}
	_ = columns.Flush()
	_, err := text.WriteTo(out)
	return err
}
