package account

import (
	"context"
	"errors"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Every write is noted in the run's journal before it is sent, and its outcome afterwards.

type mustFinishKey struct{}

// mustFinish marks work that repairs or completes a write. A journal that fails must not stop it.
func mustFinish(ctx context.Context) context.Context {
	return context.WithValue(ctx, mustFinishKey{}, true)
}

// addToJournal fails only for a folder that the user named. Any other failure is a warning, given once.
func (a *Account) addToJournal(ctx context.Context, lines ...journal.Line) error {
	unsaved, failed := errors.AsType[*backup.SaveError](a.journal.Note(lines...))
	switch {
	case !failed:
		return nil
	case unsaved.Named && ctx.Value(mustFinishKey{}) == nil:
		return unsaved
	}
	if slices.ContainsFunc(lines, func(line journal.Line) bool { return line.Write != nil }) {
		a.journal.MarkIncomplete()
	}
	if !a.warnedOfJournal.Swap(true) {
		a.warn(ctx, &NoJournalError{Err: unsaved.Err})
	}
	return nil
}

// noteOutcome leaves a write without one where the error does not prove that it had no effect. Stored may be nil.
func (a *Account) noteOutcome(ctx context.Context, write *journal.Write, stored *journal.Value, err error) {
	registrar, isRegistrar := errors.AsType[*RegistrarError](err)
	isUnknown := errors.As(err, new(*hover.UnknownOutcomeError)) || errors.As(err, new(*UncheckedError)) ||
		errors.As(err, new(*UnreadValueError)) || errors.As(err, new(*reconcile.EditedError)) || (isRegistrar && registrar.Err == nil)
	if !isUnknown {
		_ = a.addToJournal(mustFinish(ctx), journal.Line{Outcome: &journal.Outcome{Write: write.Number, Done: err == nil, Stored: stored}})
	}
}

// NoteCovered records that this run, an undo, has reversed all that the runs wrote to a domain.
func (a *Account) NoteCovered(ctx context.Context, domain string, runs []journal.Run) {
	var lines []journal.Line
	for _, run := range runs {
		lines = append(lines, journal.Line{Covered: &journal.Covered{Run: run.ID, Domain: domain, Writes: run.Attempts()[domain]}})
	}
	_ = a.addToJournal(mustFinish(ctx), lines...) // it only warns
}

// NoteFinished records that this run, a restore, has done all of its work.
func (a *Account) NoteFinished(ctx context.Context) {
	_ = a.addToJournal(mustFinish(ctx), journal.Line{Finished: true}) // it only warns
}

// JournaledWrite runs send between the note of one write and that of its outcome. Old is nil
// for a create, and sent for a delete. Send gives the record as Hover stored it.
type JournaledWrite func(old, sent *record.Entry, send func() (record.Entry, error)) (record.Entry, error)

func (a *Account) journaledWrite(ctx context.Context, domain string, found ...journal.Line) JournaledWrite {
	return func(old, sent *record.Entry, send func() (record.Entry, error)) (record.Entry, error) {
		write := recordWrite(domain, old, sent)
		if err := a.addToJournal(ctx, append(found, journal.Line{Write: write})...); err != nil {
			return record.Entry{}, err
		}
		stored, err := send()
		var altered *journal.Value
		if err == nil && sent != nil && stored.Record != sent.Record {
			altered = journal.ValueOf(stored)
		}
		a.noteOutcome(ctx, write, altered, err)
		return stored, err
	}
}

func recordWrite(domain string, old, sent *record.Entry) *journal.Write {
	write := &journal.Write{Domain: domain, Subject: journal.Record}
	if old != nil {
		write.Old = journal.ValueOf(*old)
	}
	if sent != nil {
		write.New = journal.ValueOf(*sent)
	}
	return write
}

// journaledPut is the journal's part in a create, or with old in an update. The caller holds the lock.
func (d *domain) journaledPut(
	ctx context.Context, old *record.Entry, want record.Record, send func() (record.Entry, error),
) (record.Entry, error) {
	sent := record.Entry{Record: want, AsStored: d.asStored[want.Key()]}
	if old != nil {
		old = new(d.asListed(*old))
	}
	stored, err := d.account.journaledWrite(ctx, d.name, d.foundLines(sent)...)(old, &sent, send)
	if err == nil && old != nil {
		d.expectGone(*old)
	}
	if err == nil {
		d.expected[want.SetKey()] = append(d.expected[want.SetKey()], stored.Record)
	}
	return stored, err
}

// journaledDelete is the journal's part in a delete, which may take some entries and not others. The caller holds the lock.
func (d *domain) journaledDelete(ctx context.Context, entries []record.Entry, send func() error) error {
	lines, writes := d.foundLines(entries...), make([]*journal.Write, len(entries))
	for i, entry := range entries {
		writes[i] = recordWrite(d.name, new(d.asListed(entry)), nil)
		lines = append(lines, journal.Line{Write: writes[i]})
	}
	if err := d.account.addToJournal(ctx, lines...); err != nil {
		return err
	}
	err := send()
	for i, entry := range entries {
		if _, isThere := d.current(entry); err != nil && isThere {
			d.account.noteOutcome(ctx, writes[i], nil, err)
		} else {
			d.account.noteOutcome(ctx, writes[i], nil, nil)
			d.expectGone(entry)
		}
	}
	return err
}

// asListed takes back a TTL that the caller has filled in, since the journal must not store it as fact.
func (d *domain) asListed(e record.Entry) record.Entry {
	listed, _ := record.ByID(d.entries(), e.ID)
	e.Missing.TTL = listed.Missing.TTL
	return e
}

func (d *domain) expectGone(e record.Entry) {
	set := d.expected[e.SetKey()]
	i := slices.Index(set, e.Record)
	if i < 0 { // its TTL was filled in
		i = slices.IndexFunc(set, func(r record.Record) bool { return r.Key() == e.Key() })
	}
	if i >= 0 {
		d.expected[e.SetKey()] = slices.Delete(set, i, i+1)
	}
}

// foundLines notes each of the entries' sets that is not as the journal's earlier lines have left it.
func (d *domain) foundLines(entries ...record.Entry) (lines []journal.Line) {
	live := map[record.SetKey][]record.Entry{}
	for _, entry := range entries {
		live[entry.SetKey()] = nil
	}
	for _, entry := range d.entries() {
		if set, isWanted := live[entry.SetKey()]; isWanted && entry.IsIdentified() {
			live[entry.SetKey()] = append(set, entry)
		}
	}
	for _, written := range record.BySet(record.Records(entries)) {
		set := written[0].SetKey()
		now := record.Sorted(record.Records(live[set]))
		if expected, known := d.expected[set]; known && slices.Equal(record.Sorted(expected), now) {
			continue
		}
		found := &journal.Found{Domain: d.name, Name: set.Name, Type: set.Type, Values: []journal.Value{}}
		for _, entry := range live[set] {
			found.Values = append(found.Values, *journal.ValueOf(entry))
		}
		d.expected[set], lines = now, append(lines, journal.Line{Found: found})
	}
	return lines
}
