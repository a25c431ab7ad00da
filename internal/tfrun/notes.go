package tfrun

import (
	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// Notes are what Terraform keeps for us beside a resource's state. The zero value is that of an earlier release.
type Notes struct {
	// Ticket names the object. Terraform gives no address, so this is all that links two calls about one object.
	Ticket string
	Seen   reconcile.Seen
	// AdoptedAt is when the create found its records there already, in nanoseconds, or 0.
	// After create_before_destroy, the new object has a later time than the old one.
	AdoptedAt int64
	// Yielded marks a record resource whose update failed after another resource had adopted its record.
	// It has no record now, so the next refresh removes it from the state.
	Yielded bool
	// SeenAt is when the state last took in what Hover has, in nanoseconds.
	SeenAt int64
	// Ignored are the records that a zone ignored at its last refresh or apply.
	// They let an apply that removes an ignore rule tell which records were added since.
	Ignored reconcile.Seen
	// NoLongerIgnored has the digests of the records that a zone stopped ignoring in its last apply.
	// Its state lacks them until the next refresh, and yet they are no outside change.
	NoLongerIgnored []string
	// KeptNoteNumber is the number of the last refresh's backup.KeptNote.
	KeptNoteNumber int
	Drift          DriftNote
	ForApply       ApplyNote
}

// withoutPlan drops what was noted for a plan that has now been applied.
func (n Notes) withoutPlan() Notes {
	n.ForApply, n.Drift = ApplyNote{}, DriftNote{}
	return n
}

// ApplyNote is what one plan tells its apply. Every refresh writes it anew, and a successful apply clears it.
//
// Terraform plans a resource again at apply, and all that reaches that call is the refreshed state.
// So the refresh must decide what an update needs. Only a destroy also gets what its plan noted.
type ApplyNote struct {
	// KeptByAnother has the digests of the records that another resource keeps, which this one must not remove.
	KeptByAnother []string `json:"kept_by_another,omitempty"`
	// Rewrite means that another resource gives up a record unaware of this one. So this one
	// is planned as an update, which claims the record at apply or writes it again.
	Rewrite bool `json:"rewrite,omitempty"`
	// Imported means that the resource was imported in this plan.
	Imported bool `json:"imported,omitempty"`
	// Edits were made at Hover since the state was saved, and the plan of the destroy has shown them.
	Edits []reconcile.Edit `json:"edits,omitempty"`
	// EditedHosts are the nameservers that the plan of the destroy found at Hover, if they differ from the state.
	EditedHosts []string `json:"edited_hosts,omitempty"`
}

// keptByAnother gives the test for the records in KeptByAnother.
func (n ApplyNote) keptByAnother() func(record.Record) bool { return digestTest(n.KeptByAnother) }

// digestTest gives a test for the records that have one of the digests.
func digestTest(digests []string) func(record.Record) bool {
	isListed := make(map[string]bool, len(digests))
	for _, digest := range digests {
		isListed[digest] = true
	}
	return func(r record.Record) bool { return len(isListed) > 0 && isListed[reconcile.Digest(r.Key())] }
}

// toRemove gives the records that are not in KeptByAnother.
func (n ApplyNote) toRemove(records []record.Record) []record.Record {
	isKept := n.keptByAnother()
	return record.Filter(records, func(r record.Record) bool { return !isKept(r) })
}
