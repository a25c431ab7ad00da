package provider

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// privateState is the framework's type for it, which cannot be named from outside.
type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// storedSharing is the value of the key "sharing".
type storedSharing struct {
	AdoptedAt int64 `json:"adopted_at,omitempty"`
}

// privateKeys gives where each key's value goes. States hold these names, so none may change.
func privateKeys(notes *tfrun.Notes, sharing *storedSharing) map[string]any {
	return map[string]any{
		"plan_ticket": &notes.Ticket, "seen": &notes.Seen, "sharing": sharing, "yielded": &notes.Yielded, "for_apply": &notes.ForApply,
		"seen_at": &notes.SeenAt, "no_longer_ignored": &notes.NoLongerIgnored, "drift": &notes.Drift, "kept_note": &notes.KeptNoteNumber,
		"ignored": &notes.Ignored,
	}
}

func loadNotes(ctx context.Context, private privateState) (notes tfrun.Notes) {
	var sharing storedSharing
	for key, value := range privateKeys(&notes, &sharing) {
		if encoded, _ := private.GetKey(ctx, key); encoded != nil { // only a reserved key fails
			_ = json.Unmarshal(encoded, value) // the framework has checked that it is JSON
		}
	}
	notes.AdoptedAt = sharing.AdoptedAt
	return notes
}

// storeNotes removes the key of a zero value. SetKey fails only for a reserved key or bad JSON.
func storeNotes(ctx context.Context, private privateState, notes tfrun.Notes) {
	for key, value := range privateKeys(&notes, &storedSharing{notes.AdoptedAt}) {
		var encoded []byte
		if !reflect.ValueOf(value).Elem().IsZero() {
			encoded, _ = json.Marshal(value) // these types hold nothing that JSON lacks
		}
		_ = private.SetKey(ctx, key, encoded)
	}
}
