package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/undo"
)

// turningOff says what it means to turn each setting off.
var turningOff = map[journal.Subject]string{
	journal.Locked:       "This unlocks %s. Anyone with its transfer code can then move it to another registrar.",
	journal.AutoRenew:    "This turns off renewal for %s. Unless you renew it by hand, it will expire.",
	journal.WhoisPrivacy: "This turns off WHOIS privacy for %s. The owner's details may then be published.",
}

var leftAloneBecause = map[undo.Reason]string{
	undo.ChangedSince:      "Leaving %s alone, because someone else or a later run has changed it since",
	undo.ChangedBetween:    "Someone else changed %s between the writes to it, so it goes back only as far as their change",
	undo.BlockedByCNAME:    "Leaving %s alone, because a CNAME cannot share its name with the records that are there now",
	undo.JournalLacksLines: "Leaving %s alone, because lines are missing from the run's journal. Check it against the run's restore point",
	undo.NoEarlierValue:    "Leaving %s alone, because Hover reported no earlier value to go back to. Change it in the control panel",
}

// domainUndo is one domain's part of an undo.
type domainUndo struct {
	env     Environment
	account *account.Account
	runs    []journal.Run
	domain  string

	// unreachable is why the whole domain is skipped.
	unreachable error
	// wasChecked means that an earlier undo found nothing to write here.
	wasChecked bool
	records    undo.RecordPlan
	reversals  []undo.Reversal
	// keepsRecords means that the runs wrote records, and that these stay because the nameservers go away from Hover.
	keepsRecords bool
}

func (u *domainUndo) prepare(ctx context.Context) error {
	err := u.plan(ctx)
	if errors.As(err, new(*account.GoneError)) || hover.IsRefusal(err) {
		u.unreachable, u.reversals, err = err, nil, nil
	}
	return err
}

func (u *domainUndo) plan(ctx context.Context) error {
	registration := sync.OnceValues(func() (hover.Domain, error) { return u.account.SettledDomain(ctx, u.domain) })
	for _, subject := range undo.Subjects {
		writes := journal.WritesTo(u.runs, u.domain, subject)
		if len(writes) == 0 {
			continue
		}
		now, err := u.read(ctx, subject, registration)
		if err != nil {
			return err
		}
		u.reversals = append(u.reversals, undo.Registrar(writes, now))
	}
	if len(journal.WritesTo(u.runs, u.domain, journal.Record)) == 0 {
		return nil
	}
	u.keepsRecords = slices.ContainsFunc(u.reversals, leavesHover)
	if u.keepsRecords {
		return nil
	}
	live, err := readToShow(ctx, u.account, u.domain)
	if err == nil {
		u.records = undo.Records(u.runs, u.domain, live.Entries)
	}
	return err
}

func (u *domainUndo) read(ctx context.Context, subject journal.Subject, registration func() (hover.Domain, error)) (*journal.Value, error) {
	if subject == journal.Forward {
		forward, err := u.account.SettledForward(ctx, u.domain)
		return journal.ForwardValue(forward.URL, forward.Stealth), err
	}
	info, err := registration()
	if subject == journal.Nameservers {
		return journal.NameserversValue(info.Nameservers), err
	}
	return journal.SettingValue(info.Switches[account.Settings[subject]].Bool()), err
}

func isAtHover(nameservers *journal.Value) bool {
	return nameservers != nil && hover.Domain{Nameservers: nameservers.Hosts}.UsesHoverDNS()
}

// leavesHover holds on a rerun too, when the nameservers are back already.
func leavesHover(r undo.Reversal) bool {
	return isAtHover(r.Left) && r.Target != nil && !isAtHover(r.Target)
}

func (u *domainUndo) writes() (n int) {
	for _, r := range u.reversals {
		if r.Writes() {
			n++
		}
	}
	return n + len(u.records.Changes())
}

// leftAlone counts what the undo does not reverse.
func (u *domainUndo) leftAlone() (n int) {
	if u.unreachable != nil {
		return 1
	}
	for _, r := range u.reversals {
		if r.Reason != 0 {
			n++
		}
	}
	return n + len(u.records.Skipped)
}

func (u *domainUndo) show() {
	var text strings.Builder
	if u.writes() > 0 {
		fmt.Fprintf(&text, "Changes to %s:\n", u.domain)
	}
	for _, change := range u.records.Changes() {
		fmt.Fprintf(&text, "  %s\n", change)
	}
	for _, r := range u.reversals {
		if r.Writes() {
			fmt.Fprintf(&text, "  %s\n", r.Write())
		}
	}
	if u.keepsRecords {
		fmt.Fprintf(&text, "The records of %s stay at Hover as they are, because resolvers go on asking Hover for up to two days.\n", u.domain)
	}
	u.showLeftAlone(&text)
	if u.unreachable == nil && u.leftAlone() > 0 {
		text.WriteString("Check what is left in Hover's control panel.\n")
	}
	u.env.print(text.String())
	for _, r := range u.reversals {
		if r.Writes() && r.Target.On != nil && !*r.Target.On {
			u.env.say("Warning: "+turningOff[r.Subject], u.domain)
		}
	}
}

func (u *domainUndo) showLeftAlone(text *strings.Builder) {
	if u.unreachable != nil {
		fmt.Fprintf(text, "Skipping %s: %v.\n", record.Printable(u.domain), u.unreachable)
	}
	if errors.As(u.unreachable, new(*account.GoneError)) {
		text.WriteString("If it is in another account of yours, run this command again with that account's credentials.\n")
	}
	row := func(what string, reason undo.Reason, before, now string) {
		fmt.Fprintf(text, leftAloneBecause[reason]+":\n  before the run:  %s\n  now:             %s\n", what, before, now)
	}
	for _, c := range u.records.Skipped {
		before := valueList(c.Before)
		if c.Reason == undo.JournalLacksLines {
			before = "(not known)"
		}
		row(record.Printable(record.Record{Name: c.Name}.FQDN(u.domain)+" "+c.Type), c.Reason, before, valueList(c.Now))
	}
	for _, r := range u.reversals {
		if r.Reason != 0 {
			row(fmt.Sprintf("%s of %s", r.Subject, u.domain), r.Reason, r.Before.String(), r.Now.String())
		}
	}
}

func valueList(records []record.Record) string {
	if len(records) == 0 {
		return "(none)"
	}
	var values []string
	for _, r := range records {
		values = append(values, fmt.Sprintf("%s (ttl %d)", record.Printable(r.Content), r.TTL))
	}
	return strings.Join(values, "\n                   ")
}

// write puts the records back first, so that nameservers which point at Hover find a whole zone.
func (u *domainUndo) write(ctx context.Context) (failures []error) {
	recordsErr := u.writeRecords(ctx)
	if recordsErr != nil {
		failures = append(failures, recordsErr)
	}
	for _, r := range u.reversals {
		switch {
		case !r.Writes():
		case recordsErr != nil && isAtHover(r.Target):
			failures = append(failures, fmt.Errorf("the nameservers of %s were not pointed at Hover, since its records there are not all back",
				u.domain))
		default:
			u.env.say("%s %s", u.domain, r.Write())
			if err := u.reverse(ctx, r); err != nil {
				failures = append(failures, err)
			}
		}
	}
	return failures
}

// writeRecords reads the domain again, since the question may have stood for any length of time.
func (u *domainUndo) writeRecords(ctx context.Context) error {
	if u.records.IsEmpty() {
		return nil
	}
	request := account.Request{Domain: u.domain, KeepGoing: true, Progress: u.env.progress(u.domain + " ")}
	_, err := u.account.Change(ctx, request, func(live account.Live) (reconcile.Plan, error) {
		plan := undo.Records(u.runs, u.domain, live.Entries)
		if !plan.IsWithin(u.records.Plan) || len(plan.Skipped) > len(u.records.Skipped) {
			return reconcile.Plan{}, changedSinceShown(u.domain)
		}
		return plan.Plan, nil
	})
	return err
}

func (u *domainUndo) reverse(ctx context.Context, r undo.Reversal) (err error) {
	switch r.Subject {
	case journal.Nameservers:
		_, err = u.account.SetNameservers(ctx, account.NameserverChange{Domain: u.domain, From: r.Now.Hosts, To: r.Target.Hosts})
	case journal.Forward:
		from, to := hover.Forward{URL: r.Now.URL, Stealth: r.Now.Stealth}, hover.Forward{URL: r.Target.URL, Stealth: r.Target.Stealth}
		err = u.account.SetForward(ctx, u.domain, &from, to)
	default:
		_, err = u.account.SetSwitch(ctx, u.domain, account.Settings[r.Subject], *r.Target.On)
	}
	return err
}
