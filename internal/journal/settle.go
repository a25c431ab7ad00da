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
	settle := func(target Target, found []Value, written *Write) {
		open[target] = slices.DeleteFunc(open[target], func(w *Write) bool {
			switch {
			case found != nil && w.leftItsResultIn(found):
				w.Unconfirmed = false
			case found != nil && (w.Old == nil || w.New == nil || w.Old.isAmong(found)):
				hadNoEffect[w] = true
			case written != nil && written.New != nil && w.New.isAmong([]Value{*written.New}):
				hadNoEffect[w] = true
			default:
				return false
			}
			return true
		})
	}
	for _, run := range slices.Backward(runs) {
		for _, line := range run.Lines {
			switch f, w := line.Found, line.Write; {
			case f != nil:
				settle(Target{f.Domain, Record, record.SetKey{Name: f.Name, Type: f.Type}}, append([]Value{}, f.Values...), nil)
			case w.Subject != Record && w.Old != nil: // these have no found line
				settle(w.Target(), []Value{*w.Old}, w)
			default:
				settle(w.Target(), nil, w)
			}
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
func (w Write) leftItsResultIn(values []Value) bool {
	if w.New == nil {
		return !slices.ContainsFunc(values, func(v Value) bool { return v.Entry().Key() == w.Old.Entry().Key() })
	}
	return w.New.isAmong(values)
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
