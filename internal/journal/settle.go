package journal

import (
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Target is what a write changes: the records of one name and type, or another subject of a domain.
type Target struct {
	Domain  string
	Subject Subject
	Set     record.SetKey
}

// Target is the same for both of the write's values.
func (w Write) Target() Target {
	target := Target{Domain: w.Domain, Subject: w.Subject}
	if w.Subject == Record {
		target.Set = w.Change().Record().SetKey()
	}
	return target
}

// Settle decides the writes that have no outcome by what later runs noted. It takes the runs newest first.
// A write took effect if a later run found its result. It did not if that run found things as they were before it,
// or went on to write the same result itself. Any other write stays Unconfirmed.
func Settle(runs []Run) {
	open, hadNoEffect := map[Target][]*Write{}, map[*Write]bool{}
	noteFound := func(target Target, found []Value) {
		open[target] = slices.DeleteFunc(open[target], func(w *Write) bool {
			w.Unconfirmed = !w.leftItsResultIn(found)
			hadNoEffect[w] = w.Unconfirmed && (w.Old == nil || w.New == nil || w.Old.isAmong(found))
			return !w.Unconfirmed || hadNoEffect[w]
		})
	}
	noteWrite := func(later *Write) {
		open[later.Target()] = slices.DeleteFunc(open[later.Target()], func(w *Write) bool {
			hadNoEffect[w] = later.New != nil && w.New.isAmong([]Value{*later.New})
			return hadNoEffect[w]
		})
	}
	for _, run := range slices.Backward(runs) {
		for _, line := range run.Lines {
			if f := line.Found; f != nil {
				noteFound(Target{f.Domain, Record, record.SetKey{Name: f.Name, Type: f.Type}}, f.Values)
				continue
			}
			if w := line.Write; w.Subject != Record && w.Old != nil { // these have no found line
				noteFound(w.Target(), []Value{*w.Old})
			}
			noteWrite(line.Write)
		}
		for _, line := range run.Lines {
			if w := line.Write; w != nil && w.Unconfirmed {
				open[w.Target()] = append(open[w.Target()], w)
			}
		}
	}
	for i := range runs {
		runs[i].setAside(hadNoEffect)
	}
}

// leftItsResultIn reports whether the values of the write's target have its new value, or lack the one that it deletes.
// A TTL counts only if the write changed nothing else, since someone may have edited it afterwards.
func (w Write) leftItsResultIn(values []Value) bool {
	has := func(v *Value) bool {
		return slices.ContainsFunc(values, func(other Value) bool { return other.Entry().Key() == v.Entry().Key() })
	}
	switch {
	case w.New == nil:
		return !has(w.Old)
	case w.Subject == Record && (w.Old == nil || w.Old.Content != w.New.Content):
		return has(w.New)
	default:
		return w.New.isAmong(values)
	}
}

// isAmong compares a TTL only where both are known.
func (v *Value) isAmong(values []Value) bool {
	return v != nil && slices.ContainsFunc(values, func(other Value) bool {
		return v.Entry().Key() == other.Entry().Key() && (v.TTL == other.TTL || v.TTLUnknown || other.TTLUnknown) && v.IsSame(&other)
	})
}

// setAside moves the writes that had no effect to Refused.
func (r *Run) setAside(hadNoEffect map[*Write]bool) {
	r.Lines = slices.DeleteFunc(r.Lines, func(line Line) bool {
		if hadNoEffect[line.Write] {
			r.Refused = append(r.Refused, *line.Write)
		}
		return hadNoEffect[line.Write]
	})
}
