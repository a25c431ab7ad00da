package account

import (
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
)

// EarlierWrites gives what other runs of this run's origin and folder wrote to a domain after a time,
// as far as the journal tells. It reads the journal once, and sends no request.
func (a *Account) EarlierWrites(domain string, after time.Time) []journal.Write {
	return slices.DeleteFunc(slices.Clone(a.earlierWrites()[domain]), func(w journal.Write) bool { return !w.Time.After(after) })
}

func (a *Account) readEarlierWrites() map[string][]journal.Write {
	runs, _ := a.options.Backups.Runs() // a journal that cannot be read tells of no writes
	own, byDomain := a.options.Run, map[string][]journal.Write{}
	// A write with no outcome may not have taken effect. A later run that finishes saves the truth in the state.
	// From then on the write is left out, or it would hide the same change when someone makes it by hand.
	laterRunFinished := false
	for _, run := range runs { // newest first
		if run.ID == own.ID || run.Origin != own.Origin || run.Folder != own.Folder {
			continue
		}
		writes := run.Writes()
		for _, w := range writes {
			if !w.Unconfirmed || !laterRunFinished {
				byDomain[w.Domain] = append(byDomain[w.Domain], w)
			}
		}
		wasCutShort := slices.ContainsFunc(writes, func(w journal.Write) bool { return w.Unconfirmed })
		laterRunFinished = laterRunFinished || (len(writes) > 0 && !wasCutShort)
	}
	return byDomain
}
