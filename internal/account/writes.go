package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Everything here runs with the domain's queue held and its cache loaded.

const (
	// lookGrace is how long after Ctrl-C we still try to learn what a write did.
	lookGrace = 5 * time.Second
	// repairGrace is how long after Ctrl-C we still try to undo damage.
	repairGrace = 20 * time.Second
)

var errVanished = errors.New("the record is no longer there")

// look reads the domain after a failed write, and reports whether the write may
// go again should it prove to have had no effect. The pause comes first, to
// give a slow write the time to land.
func (d *domain) look(ctx context.Context, retry *hover.Backoff, failure error) (mayRepeat bool, err error) {
	d.editCache(func(c *cache) { c.doubted = true })
	mayRepeat = hover.Is[*hover.UnavailableError](failure) && retry.Wait(ctx, failure) == nil
	ctx, cancel := outlast(ctx, lookGrace)
	defer cancel()
	if err := d.refresh(ctx); err != nil {
		return false, fmt.Errorf("%w. Whether it took effect could not be checked (%w); the next plan will show", failure, err)
	}
	return mayRepeat, nil
}

// newSince finds what a write of want left behind: an entry with an id that was not there before.
func (d *domain) newSince(before []record.Entry, want record.Record) []record.Entry {
	return record.Filter(d.entries(), func(e record.Entry) bool {
		cut := want.IsLongTXT() && e.SetKey() == want.SetKey() && len(e.Content) > record.TXTChunkBytes/2 && strings.HasPrefix(want.Content, e.Content)
		if e.Key() != want.Key() && !cut {
			return false
		}
		_, existed := record.ByID(before, e.ID)
		return !existed
	})
}

// create makes exactly one record, and leaves none if Hover stores something else.
func (d *domain) create(ctx context.Context, want record.Record) (record.Entry, error) {
	before := d.entries()
	stored, err := d.sendCreate(ctx, before, want)
	if err != nil || stored.Record == want {
		return stored, err
	}
	altered := &AlteredError{Sent: want, Stored: stored.Record}
	if _, existed := record.ByID(before, stored.ID); !existed {
		ctx, cancel := outlast(ctx, repairGrace)
		defer cancel()
		altered.UndoErr = d.remove(ctx, []record.Entry{stored})
	}
	return record.Entry{}, altered
}

func (d *domain) sendCreate(ctx context.Context, before []record.Entry, want record.Record) (record.Entry, error) {
	retry := d.account.client.NewBackoff()
	for repeated := false; ; repeated = true {
		stored, failure := d.account.client.CreateRecord(ctx, d.listed, want)
		if failure == nil {
			d.replace(nil, stored)
			if repeated {
				d.dropLateCopies(ctx, before, stored)
			}
			return stored, nil
		}
		if !hover.Is[*hover.UnknownOutcomeError](failure) {
			return record.Entry{}, failure
		}
		mayRepeat, err := d.look(ctx, retry, failure)
		if err != nil {
			return record.Entry{}, err
		}
		if landed := d.newSince(before, want); len(landed) > 0 {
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
	err := d.refresh(ctx)
	if _, found := record.ByID(d.entries(), kept.ID); err == nil && found {
		err = d.remove(ctx, record.Filter(d.newSince(before, kept.Record), func(e record.Entry) bool { return e.ID != kept.ID && e.Key() == kept.Key() }))
	}
	if err != nil {
		tflog.Warn(ctx, "Could not check for a duplicate after repeating a create", map[string]any{"cause": err.Error()})
	}
}

// update changes an entry, and changes it back if Hover stores something else.
func (d *domain) update(ctx context.Context, old record.Entry, want record.Record) error {
	if old.IsLongTXT() {
		// Should Hover cut long values, it would cut the undo too and the old key would be lost.
		stored, err := d.create(ctx, want)
		if err != nil || stored.ID == old.ID {
			return err
		}
		return d.remove(ctx, []record.Entry{old})
	}
	stored, err := d.sendUpdate(ctx, old, want)
	if errors.Is(err, errVanished) {
		if len(record.Copies(d.entries(), want.Key())) > 0 {
			return nil
		}
		_, err = d.create(ctx, want)
		return err
	}
	if err != nil || stored.Record == want {
		return err
	}
	altered := &AlteredError{Sent: want, Stored: stored.Record}
	if stored.Record != old.Record {
		ctx, cancel := outlast(ctx, repairGrace)
		defer cancel()
		_, altered.UndoErr = d.sendUpdate(ctx, stored, old.Record)
	}
	return altered
}

func (d *domain) sendUpdate(ctx context.Context, old record.Entry, want record.Record) (record.Entry, error) {
	before := d.entries()
	retry := d.account.client.NewBackoff()
	for {
		stored, failure := d.account.client.UpdateRecord(ctx, d.listed, old.ID, want)
		if failure == nil {
			d.replace([]string{old.ID}, stored)
			// This reply is only reported, never recorded, so a listing has the last word.
			if stored.Record != want && d.refresh(ctx) == nil {
				listed, _ := record.ByID(d.entries(), stored.ID)
				stored = cmp.Or(listed, stored)
			}
			return stored, nil
		}
		// A refusal may be about an id that is gone.
		if !hover.Is[*hover.UnknownOutcomeError](failure) && !isRefusal(failure) {
			return record.Entry{}, failure
		}
		mayRepeat, err := d.look(ctx, retry, failure)
		if err != nil {
			return record.Entry{}, err
		}
		now, found := record.ByID(d.entries(), old.ID)
		renumbered := d.newSince(before, want)
		switch {
		case !found && len(renumbered) > 0:
			return renumbered[0], nil
		case !found:
			return record.Entry{}, errVanished
		case now.Record != old.Record && !isRefusal(failure):
			return now, nil
		case !mayRepeat:
			return record.Entry{}, failure
		}
	}
}

// isRefusal is Hover's no to the write itself, and not to the sign-in before it.
func isRefusal(err error) bool {
	return hover.Is[*hover.RefusedError](err) && !hover.Is[*hover.SignInError](err)
}

// remove deletes entries in one request. One that is gone already is no failure.
func (d *domain) remove(ctx context.Context, entries []record.Entry) error {
	retry := d.account.client.NewBackoff()
	for len(entries) > 0 {
		failure := d.account.client.DeleteRecords(ctx, d.listed, ids(entries))
		if failure == nil {
			d.replace(ids(entries))
			return nil
		}
		if !hover.Is[*hover.UnknownOutcomeError](failure) && !isRefusal(failure) {
			return failure
		}
		mayRepeat, err := d.look(ctx, retry, failure)
		if err != nil {
			return err
		}
		live := d.entries()
		left := record.Filter(entries, func(e record.Entry) bool { _, found := record.ByID(live, e.ID); return found })
		if len(left) == len(entries) && !mayRepeat {
			return failure
		}
		entries = left
	}
	return nil
}
