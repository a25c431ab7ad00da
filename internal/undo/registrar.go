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
	// Conflict means that someone else has changed the value, so that Target is not Before.
	Conflict bool
	// Irreversible means that there was no value before, or Hover did not give it. Hover has no call that removes one.
	Irreversible bool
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
	if now.IsSame(r.Before) {
		return r
	}
	// A stretch is the values of a series of our writes, with no change by anyone else between them.
	var stretches [][]*journal.Value
	for _, w := range writes {
		if last := len(stretches) - 1; last >= 0 && w.Old != nil && slices.ContainsFunc(stretches[last], w.Old.IsSame) {
			stretches[last] = append(stretches[last], w.New)
		} else {
			stretches = append(stretches, []*journal.Value{w.Old, w.New})
		}
	}
	for _, stretch := range slices.Backward(stretches) {
		r.Conflict = !slices.ContainsFunc(stretch, r.Target.IsSame)
		if r.Irreversible = !r.Conflict && stretch[0] == nil; r.Conflict || r.Irreversible {
			break
		}
		r.Target = stretch[0]
	}
	return r
}
