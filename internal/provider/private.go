package provider

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// privateState is the framework's type for it, which cannot be named from outside.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// privateKey names a value in private state. States hold these names, so none may change.
type privateKey[T any] string

const (
	seenKey    privateKey[reconcile.Seen] = "seen"
	sharingKey privateKey[tfrun.Sharing]  = "sharing"
	// leftKey has the digests of records that a destroy must leave for another resource. The refresh
	// sets it for a deposed object, whose destroy is planned again at apply. The plan sets it for a replacement.
	leftKey privateKey[[]string] = "left"
	// shownEditsKey has the edits that a planned destroy found and showed: see catchUp.
	shownEditsKey privateKey[[]reconcile.Edit] = "shown_edits"
	// yieldedKey marks a record resource whose update failed after another resource
	// had adopted its record. It has no record now, and is planned again.
	yieldedKey privateKey[bool] = "yielded"
	// importedKey marks a zone or a set from its import until its next refresh: see isOnlyRespelled.
	importedKey privateKey[bool] = "imported"
	// ticketKey links the two calls that plan a -replace: see enterReplaceable.
	ticketKey privateKey[string] = "plan_ticket"
)

// get gives the zero value for a key that is absent, as in the state of an earlier release.
func (k privateKey[T]) get(ctx context.Context, private privateState) (value T) {
	if encoded, _ := private.GetKey(ctx, string(k)); encoded != nil { // only a reserved key fails
		_ = json.Unmarshal(encoded, &value) // the framework has checked that it is JSON
	}
	return value
}

// set removes the key for a zero value.
func (k privateKey[T]) set(ctx context.Context, private privateState, value T) {
	var encoded []byte
	if !reflect.ValueOf(&value).Elem().IsZero() {
		encoded, _ = json.Marshal(value) // these types hold nothing that JSON lacks
	}
	_ = private.SetKey(ctx, string(k), encoded) // fails only for a reserved key or bad JSON
}

// noteRefresh tells the run which records a resource holds, and stores what that means for its plan.
func (c *connection) noteRefresh(ctx context.Context, private privateState, domain string, kind tfrun.Kind, records []record.Record) {
	c.hasRefreshed.Store(true)
	sharing, superseded := c.Ledger.Refreshed(ctx, domain, kind, sharingKey.get(ctx, private).AdoptedAt, records)
	sharingKey.set(ctx, private, sharing)
	leave(ctx, private, superseded)
	shownEditsKey.set(ctx, private, nil)
}

// noteCreate stamps a resource that found records there already. The stamp only
// orders objects, which the injected clock cannot, since it may stand still.
func (c *connection) noteCreate(ctx context.Context, private privateState, adopted bool) {
	c.hasCreated.Store(true)
	if adopted {
		sharingKey.set(ctx, private, tfrun.Sharing{AdoptedAt: time.Now().UnixNano()})
	}
}

// noteUpdate forgets what held for one plan only.
func noteUpdate(ctx context.Context, private privateState) {
	sharingKey.set(ctx, private, tfrun.Sharing{AdoptedAt: sharingKey.get(ctx, private).AdoptedAt})
	leftKey.set(ctx, private, nil)
}

func leave(ctx context.Context, private privateState, records []record.Record) {
	var digests []string
	for _, r := range records {
		digests = append(digests, reconcile.Digest(r.Key()))
	}
	leftKey.set(ctx, private, digests)
}

// withoutLeft gives the records that a Delete is to remove.
func withoutLeft(ctx context.Context, private privateState, records []record.Record) []record.Record {
	left := map[string]bool{}
	for _, digest := range leftKey.get(ctx, private) {
		left[digest] = true
	}
	return record.Filter(records, func(r record.Record) bool { return !left[reconcile.Digest(r.Key())] })
}

// guardedID plans an id as unknown where the resource guards a record, which makes its plan an update.
func guardedID(ctx context.Context, id types.String, resp *resource.ModifyPlanResponse) types.String {
	return choose(sharingKey.get(ctx, resp.Private).Guards, types.StringUnknown(), id)
}
