package tfrun

import (
	"sync"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/drift"
)

// history reads the journal for a run, and only when it is asked to. What cannot be read tells of no writes.
type history struct {
	lastApply func() time.Time

	mu sync.Mutex
	// index has the runs that started at since or later. It is nil until it is read.
	index *drift.History
	since time.Time
}

// historySince gives an index of at least the runs that started after a time.
// If an earlier call read less than that, it reads them all, so there is no third reading.
func (r *Run) historySince(since time.Time) *drift.History {
	h := &r.history
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.index != nil && !since.Before(h.since) {
		return h.index
	}
	if h.index != nil {
		since = time.Time{}
	}
	runs, _ := r.History().RunsSince(since)
	h.index, h.since = new(drift.NewHistory(runs, r.Folder())), since
	return h.index
}

func (r *Run) wholeHistory() *drift.History { return r.historySince(time.Time{}) }
