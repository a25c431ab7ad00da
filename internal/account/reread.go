package account

import (
	"cmp"
	"context"
	"errors"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// This is how a write learns what it did. It all runs with the domain locked.

// rereadAfterFailure reads the domain after a failed write, and reports whether the write
// may go again should it prove to have had no effect. The pause comes first, to give a
// slow write the time to land. A listing that shows no effect is read twice, since it may lag.
func (d *domain) rereadAfterFailure(
	ctx context.Context, retry *hover.Backoff, failure error, showsEffect func() bool,
) (mayRepeat bool, err error) {
	d.records.edit(func(l *listing) { l.outdated = true })
	mayRepeat = errors.As(failure, new(*hover.UnavailableError)) && retry.Wait(ctx, failure) == nil
	ctx, cancel := clock.WithGracePeriod(ctx, rereadGrace)
	defer cancel()
	err = d.reload(ctx)
	if err == nil && !hover.IsRefusal(failure) && !showsEffect() {
		err = d.reload(ctx)
	}
	if err != nil {
		d.records.edit(func(l *listing) { l.outdated = true })
		return false, &UncheckedError{Failure: failure, ReadErr: err}
	}
	return mayRepeat, nil
}

var errNotListed = errors.New("Hover's listing does not show it")

// readBackLongTXT gives a long value that was just written as a listing shows it, since Hover may repeat all of it in
// its reply and store only a part. Old is what a listing that lags would show, and zero after a create.
// It gives an *UnreadValueError where no listing shows the write.
func (d *domain) readBackLongTXT(ctx context.Context, replied record.Entry, old record.Record) (record.Entry, error) {
	ctx, cancel := clock.WithGracePeriod(ctx, rereadGrace)
	defer cancel()
	for read := 1; ; read++ {
		entries, err := d.account.client.Records(ctx, d.listed) // the cache would give the reply's value
		listed, found := record.ByID(entries, replied.ID)
		lags := listed.FilledFrom(old).Record == old && listed.FilledFrom(replied.Record).Record != replied.Record
		if found && !listed.Missing.Content && !lags {
			listed = listed.FilledFrom(replied.Record)
			d.acknowledge(listed)
			return listed, nil
		}
		if err != nil || read == readBacks || d.account.options.Clock.Sleep(ctx, readBackPause) != nil {
			d.records.edit(func(l *listing) { l.outdated = true })
			return record.Entry{}, &UnreadValueError{Err: cmp.Or(err, errNotListed)}
		}
	}
}

// mayResultFrom reports whether Hover could have stored the entry for want: as sent, with another TTL, or cut short.
func mayResultFrom(e record.Entry, want record.Record) bool {
	return e.MayBeCutFrom(want) || e.MayBe(want)
}

// newSince finds what a write of want left behind, under an id that was not there before.
func (d *domain) newSince(before []record.Entry, want record.Record) (landed []record.Entry) {
	for _, entry := range record.Filter(d.entries(), func(e record.Entry) bool { return mayResultFrom(e, want) }) {
		if _, existed := record.ByID(before, entry.ID); !existed {
			landed = append(landed, entry.FilledFrom(want))
		}
	}
	return landed
}

// current gives what the cache holds under an entry's id.
func (d *domain) current(old record.Entry) (record.Entry, bool) {
	now, found := record.ByID(d.entries(), old.ID)
	return now.FilledFrom(old.Record), found
}

func (d *domain) edited(was, now record.Entry) error {
	return &reconcile.EditedError{Domain: d.name, Edits: []reconcile.Edit{{Was: was.Record, Now: now}}}
}

// forgetRefusedCreate stops our own create from outranking a listing once Hover has refused its id.
func (d *domain) forgetRefusedCreate(failure error, entries ...record.Entry) {
	for _, entry := range entries {
		if hover.IsRefusal(failure) && d.acknowledged[entry.ID].created {
			delete(d.acknowledged, entry.ID)
		}
	}
}
