package account

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Everything here runs with the domain locked and its cache loaded.

const (
	// rereadGrace is how long after Ctrl-C we still try to learn what a write did.
	rereadGrace = 5 * time.Second
	// undoGrace is how long after Ctrl-C we still try to undo damage.
	undoGrace = 20 * time.Second
)

var (
	errVanished        = errors.New("the record is no longer there")
	errOldValueAltered = errors.New("Hover cut the old value too, so the record is broken until you enter a value that it keeps")
)

// create makes exactly one record, and leaves none if Hover stores something else.
func (d *domain) create(ctx context.Context, want record.Record) error {
	before := d.entries()
	stored, err := d.journaledPut(ctx, nil, want, func() (record.Entry, error) { return d.sendCreate(ctx, before, want) })
	if err != nil || stored.Record == want {
		return err
	}
	altered := &AlteredError{Sent: want, Stored: stored.Record}
	if _, existed := record.ByID(before, stored.ID); !existed {
		altered.UndoErr = d.undo(ctx, stored, func(ctx context.Context) error { return d.remove(ctx, []record.Entry{stored}) })
	}
	return altered
}

// undo runs send, unless someone else has changed or deleted the entry since we stored it.
func (d *domain) undo(ctx context.Context, stored record.Entry, send func(context.Context) error) error {
	ctx, cancel := clock.WithGracePeriod(mustFinish(hover.WithFullRetries(ctx)), undoGrace)
	defer cancel()
	if err := d.reload(ctx); err != nil {
		return err
	}
	switch now, found := d.current(stored); {
	case !found:
		return nil
	case now.Record != stored.Record:
		return d.edited(stored, now)
	default:
		return send(ctx)
	}
}

func (d *domain) sendCreate(ctx context.Context, before []record.Entry, want record.Record) (record.Entry, error) {
	retry := d.account.client.NewBackoff()
	for repeated := false; ; repeated = true {
		stored, failure := d.account.client.CreateRecord(ctx, d.listed, d.spelled(want))
		if failure == nil {
			d.acknowledge(stored)
			var err error
			if stored.IsLongTXT() {
				stored, err = d.readBackLongTXT(ctx, stored, record.Record{})
			}
			if repeated && err == nil {
				d.dropLateCopies(ctx, before, stored)
			}
			return stored, err
		}
		if !errors.As(failure, new(*hover.UnknownOutcomeError)) {
			return record.Entry{}, failure
		}
		mayRepeat, err := d.rereadAfterFailure(ctx, retry, failure, func() bool { return len(d.newSince(before, want)) > 0 })
		if err != nil {
			return record.Entry{}, err
		}
		if landed := d.newSince(before, want); len(landed) > 0 {
			d.acknowledge(landed[0])
			if len(landed) > 1 {
				d.dropLateCopies(ctx, before, landed[0])
			}
			return landed[0], nil
		}
		if !mayRepeat {
			return record.Entry{}, failure
		}
	}
}

// dropLateCopies catches a first attempt that landed only after we had looked.
// A failure is no error: the record is there, and copies read as one.
func (d *domain) dropLateCopies(ctx context.Context, before []record.Entry, kept record.Entry) {
	err := d.reload(ctx)
	if _, found := d.current(kept); err == nil && found {
		err = d.remove(ctx, record.Filter(d.newSince(before, kept.Record), func(e record.Entry) bool {
			return e.ID != kept.ID && e.Key() == kept.Key()
		}))
	}
	if err != nil {
		d.account.options.Logger.WarnContext(ctx, "Could not check for a duplicate after repeating a create", "cause", err.Error())
	}
}

// update changes an entry, and changes it back if Hover stores something else.
func (d *domain) update(ctx context.Context, old record.Entry, want record.Record) error {
	before := d.entries()
	stored, err := d.edit(ctx, old, want)
	if errors.Is(err, errVanished) {
		return d.replaceVanished(ctx, before, old, want)
	}
	if err != nil || stored.Record == want {
		return err
	}
	altered := &AlteredError{Sent: want, Stored: stored.Record}
	if stored.Record != old.Record {
		altered.UndoErr = d.undo(ctx, stored, func(ctx context.Context) error {
			restored, err := d.edit(ctx, stored, old.Record)
			if err == nil && restored.Key() != old.Key() {
				return errOldValueAltered
			}
			return err
		})
	}
	return altered
}

// replaceVanished goes on with an update whose id is gone: on the record if it was typed in again, or else by a create.
func (d *domain) replaceVanished(ctx context.Context, before []record.Entry, old record.Entry, want record.Record) error {
	if retyped := d.newSince(before, old.Record); len(retyped) > 0 && retyped[0].Record == old.Record {
		return d.update(ctx, retyped[0], want)
	}
	if len(record.Copies(d.entries(), want.Key())) > 0 {
		return nil
	}
	return d.create(ctx, want)
}

func (d *domain) edit(ctx context.Context, old record.Entry, want record.Record) (record.Entry, error) {
	return d.journaledPut(ctx, &old, want, func() (record.Entry, error) { return d.sendUpdate(ctx, old, want) })
}

func (d *domain) remove(ctx context.Context, entries []record.Entry) error {
	return d.journaledDelete(ctx, entries, func() error { return d.sendDelete(ctx, entries) })
}

// spelled gives a record as it is to be sent.
func (d *domain) spelled(r record.Record) record.Record {
	r.Content = cmp.Or(d.asStored[r.Key()], r.Content)
	return r
}

// sendUpdate gives what Hover stored for want. A value that cannot be ours is a *reconcile.EditedError.
func (d *domain) sendUpdate(ctx context.Context, old record.Entry, want record.Record) (record.Entry, error) {
	before := d.entries()
	retry := d.account.client.NewBackoff()
	for {
		stored, failure := d.account.client.UpdateRecord(ctx, d.listed, old, d.spelled(want))
		if failure == nil {
			return d.confirmUpdate(ctx, old, stored, want)
		}
		// A refusal may be about an id that is gone.
		if !errors.As(failure, new(*hover.UnknownOutcomeError)) && !hover.IsRefusal(failure) {
			return record.Entry{}, failure
		}
		d.forgetRefusedCreate(failure, old)
		mayRepeat, err := d.rereadAfterFailure(ctx, retry, failure, func() bool {
			now, found := d.current(old)
			return !found || now.Record != old.Record
		})
		if err != nil {
			return record.Entry{}, err
		}
		now, found := d.current(old)
		renumbered := d.newSince(before, want)
		switch {
		case !found && len(renumbered) > 0 && !hover.IsRefusal(failure):
			d.acknowledge(renumbered[0], old)
			return renumbered[0], nil
		case !found:
			return record.Entry{}, errVanished
		case now.Record == want || (now.Key() != old.Key() && mayResultFrom(now, want) && !hover.IsRefusal(failure)):
			d.acknowledge(now, old)
			return now, nil
		case now.Record != old.Record:
			return record.Entry{}, d.edited(old, now)
		case !mayRepeat:
			return record.Entry{}, failure
		}
	}
}

// confirmUpdate gives a listing the last word on a reply that differs from want, since we have no recording of such a reply.
// It does the same for any long TXT value.
func (d *domain) confirmUpdate(ctx context.Context, old, replied record.Entry, want record.Record) (record.Entry, error) {
	d.acknowledge(replied, old)
	if replied.IsLongTXT() {
		listed, err := d.readBackLongTXT(ctx, replied, old.Record)
		if err == nil && listed.Record != replied.Record && !mayResultFrom(listed, want) {
			return record.Entry{}, d.edited(old, listed)
		}
		return listed, err
	}
	if replied.Record == want || d.reload(ctx) != nil {
		return replied, nil //nolint:nilerr // without a listing, the reply stands
	}
	switch listed, found := d.current(replied); {
	case !found:
		return replied, nil
	case listed.Record == replied.Record || listed.Record == want:
		return listed, nil
	default:
		return record.Entry{}, d.edited(old, listed)
	}
}

// sendDelete deletes entries in one request. One that is gone already is no failure,
// and one that someone edits between two tries is a *reconcile.EditedError.
func (d *domain) sendDelete(ctx context.Context, entries []record.Entry) error {
	retry := d.account.client.NewBackoff()
	for len(entries) > 0 {
		failure := d.account.client.DeleteRecords(ctx, d.listed, ids(entries))
		if failure == nil {
			d.acknowledge(record.Entry{}, entries...)
			return nil
		}
		if !errors.As(failure, new(*hover.UnknownOutcomeError)) && !hover.IsRefusal(failure) {
			return failure
		}
		d.forgetRefusedCreate(failure, entries...)
		stillThere := func(e record.Entry) bool { _, found := d.current(e); return found }
		mayRepeat, err := d.rereadAfterFailure(ctx, retry, failure, func() bool { return !slices.ContainsFunc(entries, stillThere) })
		if err != nil {
			return err
		}
		left := record.Filter(entries, stillThere)
		for _, entry := range left {
			if now, _ := d.current(entry); now.Record != entry.Record {
				return d.edited(entry, now)
			}
		}
		if len(left) == len(entries) && !mayRepeat {
			return failure
		}
		entries = left
	}
	return nil
}

func ids(entries []record.Entry) []string {
	list := make([]string, len(entries))
	for i, entry := range entries {
		list[i] = entry.ID
	}
	return list
}
