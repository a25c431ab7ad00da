package undo

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
)

// Subjects are what a run can write other than records, in the order in which to reverse them.
var Subjects = []journal.Subject{journal.Nameservers, journal.Forward, journal.Locked, journal.AutoRenew, journal.WhoisPrivacy}

// Reversal is the way back for nameservers, a setting or the forward.
type Reversal struct {
	Subject journal.Subject
	// Before is what the runs found, Left what they wrote last, Now what is there, and Target what is to be there.
	Before, Left, Now, Target *journal.Value
	// Reason is set where Target is not Before.
	Reason Reason
}

// Writes reports whether there is anything to write. Now and Target are then both set.
func (r Reversal) Writes() bool { return !r.Target.IsSame(r.Now) }

// Write is the change to make.
func (r Reversal) Write() journal.Write {
	return journal.Write{Subject: r.Subject, Old: r.Now, New: r.Target}
}

// Registrar plans the reversal of one or more writes to one subject, oldest first.
func Registrar(writes []journal.Write, now *journal.Value) Reversal {
	r := Reversal{Subject: writes[0].Subject, Before: writes[0].Old, Left: writes[len(writes)-1].New, Now: now, Target: now}
	// A missing forward is known not to be there. Any other missing value is one that Hover did not report.
	if now.IsSame(r.Before) && (now != nil || r.Subject == journal.Forward) {
		return r
	}
	// series has the values on the way since someone else last changed the subject.
	var series []*journal.Value
	for _, w := range writes {
		if w.Old == nil || !slices.ContainsFunc(series, w.Old.IsSame) {
			series = []*journal.Value{w.Old}
		}
		series = append(series, w.New)
	}
	switch {
	case !slices.ContainsFunc(series, now.IsSame):
		r.Reason = ChangedSince
	case series[0] == nil:
		r.Reason = NoEarlierValue
	case !series[0].IsSame(r.Before):
		r.Target, r.Reason = series[0], ChangedBetween
	default:
		r.Target = r.Before
	}
	return r
}
