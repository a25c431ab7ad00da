package acceptance

import (
	"context"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-testing/helper/acctest"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/terraform"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/provider"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record/recordtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/workspace"
	"github.com/stretchr/testify/require"
)

// The TestAcc tests touch only names of their own, so they can run on a real account too.
var live = flag.Bool("live", false, "run the TestAcc tests on HOVER_TEST_DOMAIN, in the account that the environment names")

var testNames = regexp.MustCompile(`^tfacc-[a-z0-9]{12}$`)

func init() {
	resource.AddTestSweepers("hover_dns_record", &resource.Sweeper{Name: "hover_dns_record", F: func(string) error {
		spare, err := spareAccount()
		if err != nil {
			return err
		}
		return spare.sweep()
	}})
}

// target is the account and domain that a TestAcc test runs on.
type target struct {
	domain string
	getenv func(string) string
	clock  clock.Clock
}

func spareAccount() (target, error) {
	name, err := record.ParseDomain(os.Getenv("HOVER_TEST_DOMAIN"))
	if err != nil {
		return target{}, fmt.Errorf("set HOVER_TEST_DOMAIN to a spare domain of the account: %w", err)
	}
	return target{name, os.Getenv, clock.System{}}, nil
}

func chooseTarget(t *testing.T) target {
	t.Helper()
	if *live {
		spare, err := spareAccount()
		require.NoError(t, err)
		return spare
	}
	t.Parallel()
	sandbox := sandboxtest.Start(t)
	return target{domain, sandbox.Getenv, sandbox.Clock}
}

func (on target) factories() map[string]func() (tfprotov6.ProviderServer, error) {
	return map[string]func() (tfprotov6.ProviderServer, error){"hover": func() (tfprotov6.ProviderServer, error) {
		return provider.NewServer(provider.Options{Version: "test", Clock: on.clock, Getenv: on.getenv}), nil
	}}
}

func (on target) find(named func(string) bool) (*account.Account, []record.Entry, error) {
	client, err := hover.New(hover.Settings{}.WithEnv(on.getenv), hover.Options{Version: "test", Clock: on.clock})
	if err != nil {
		return nil, nil, err
	}
	view := account.New(client, account.Options{Clock: on.clock})
	listed, err := view.Read(context.Background(), on.domain, account.IfEmpty)
	return view, record.Filter(listed.Entries, func(e record.Entry) bool { return named(e.Name) }), err
}

func (on target) remove(named func(string) bool) error {
	view, _, err := on.find(named)
	if err == nil {
		_, err = view.Change(context.Background(), account.Request{Domain: on.domain}, func(live account.Live) (reconcile.Plan, error) {
			return reconcile.ForScope(live.Entries, nil, func(e record.Entry) bool { return named(e.Name) }), nil
		})
	}
	return err
}

func (on target) sweep() error { return on.remove(testNames.MatchString) }

// holds checks what the account has at one name.
func (on target) holds(name string, want ...string) resource.TestCheckFunc {
	return func(*terraform.State) error {
		_, entries, err := on.find(func(other string) bool { return other == name })
		var got []string
		for _, entry := range entries {
			got = append(got, recordtest.Line(entry.Record))
		}
		if err == nil && !slices.Equal(got, want) {
			err = fmt.Errorf("the account holds %q, want %q", got, want)
		}
		return err
	}
}

func (on target) config(line string) string {
	return workspace.RequiredProviders + block("hover_dns_record", "test", fmt.Sprintf("domain = %q", on.domain), fields(line, "\n"))
}

func uniqueName() string { return "tfacc-" + acctest.RandString(12) }

func expect(action plancheck.ResourceActionType) resource.ConfigPlanChecks {
	return resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction("hover_dns_record.test", action)}}
}

func TestAccRecordLifecycle(t *testing.T) {
	for kind, contents := range map[string][2]string{
		"A":     {"192.0.2.1", "192.0.2.2"},
		"AAAA":  {"2001:db8::1", "2001:db8::2"},
		"CNAME": {"one.example.net", "two.example.net"},
		"MX":    {"0 one.example.net", "20 two.example.net"},
		"SRV":   {"0 0 443 one.example.net", "10 5 5060 two.example.net"},
		"TXT":   {"v=spf1 -all", `Two  Spaces; "quotes" and a \ too`},
	} {
		t.Run(kind, func(t *testing.T) {
			on, name := chooseTarget(t), uniqueName()
			first, second := name+" "+kind+" "+contents[0], name+" 3600 "+kind+" "+contents[1]
			imported := func(id string) resource.TestStep {
				return resource.TestStep{ResourceName: "hover_dns_record.test", ImportState: true, ImportStateVerify: true, ImportStateId: id}
			}
			resource.UnitTest(t, resource.TestCase{
				ProtoV6ProviderFactories: on.factories(),
				CheckDestroy:             on.holds(name),
				Steps: []resource.TestStep{
					{
						Config: on.config(first), Check: on.holds(name, first),
						ConfigStateChecks: []statecheck.StateCheck{
							statecheck.ExpectKnownValue("hover_dns_record.test", tfjsonpath.New("fqdn"), knownvalue.StringExact(name+"."+on.domain)),
							statecheck.ExpectKnownValue("hover_dns_record.test", tfjsonpath.New("id"), knownvalue.StringRegexp(regexp.MustCompile(`/dns\d+$`))),
						},
					},
					{Config: on.config(second), ConfigPlanChecks: expect(plancheck.ResourceActionUpdate), Check: on.holds(name, second)},
					imported(""),
					imported(strings.Join([]string{on.domain, name, kind}, "/")),
					imported(strings.Join([]string{on.domain, name, kind, contents[1]}, "/")),
				},
			})
		})
	}
}

func TestAccRecordReplacementAndDrift(t *testing.T) {
	on, name := chooseTarget(t), uniqueName()
	address, alias := name+" A 192.0.2.1", name+" CNAME host.example.net"
	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: on.factories(),
		CheckDestroy:             on.holds(name),
		Steps: []resource.TestStep{
			{Config: on.config(address)},
			{Config: on.config(alias), ConfigPlanChecks: expect(plancheck.ResourceActionDestroyBeforeCreate), Check: on.holds(name, alias)},
			{
				PreConfig: func() { require.NoError(t, on.remove(func(other string) bool { return other == name })) },
				Config:    on.config(alias), ConfigPlanChecks: expect(plancheck.ResourceActionCreate), Check: on.holds(name, alias),
			},
		},
	})
}

func TestSweeperTakesOnlyTestRecords(t *testing.T) {
	sandbox := sandboxtest.Start(t)
	sandbox.Set(uniqueName()+" A 192.0.2.1", "tfacc-notes TXT mine", "www A 192.0.2.2")
	require.NoError(t, target{domain, sandbox.Getenv, sandbox.Clock}.sweep())
	sandbox.Holds("tfacc-notes TXT mine", "www A 192.0.2.2")
}
