package hover

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/userdir"
)

const (
	// All processes together send at most maxRefusals refused sign-ins in a refusalWindow.
	maxRefusals   = 3
	refusalWindow = 15 * time.Minute
	// longestSignInPause bounds a sign-in's Retry-After.
	longestSignInPause = time.Hour
)

// signInHistory is what processes tell each other of one user's failed sign-ins,
// so that hooks, cron jobs and aliases do not lock the owner out between them.
// It holds times only.
type signInHistory struct {
	Refusals []time.Time `json:"refusals,omitempty"`
	// NotBefore is the end of the last Retry-After.
	NotBefore time.Time `json:"not_before,omitzero"`
}

// pause returns nil where a sign-in may be sent now.
func (h signInHistory) pause(now time.Time) *SignInPausedError {
	pause := SignInPausedError{At: now, Until: h.NotBefore}
	if excess := len(h.Refusals) - maxRefusals; excess >= 0 {
		pause.Refusals = len(h.Refusals)
		if until := h.Refusals[excess].Add(refusalWindow); until.After(pause.Until) {
			pause.Until = until
		}
	}
	if !now.Before(pause.Until) {
		return nil
	}
	return &pause
}

// historyPath must not end in ".json", or the file would pass for a session.
func (s sessionStore) historyPath() string {
	return strings.TrimSuffix(s.ownPath(), ".json") + ".attempts"
}

// loadHistory returns what still counts, oldest first. A missing or damaged file is an empty
// history, and times that a wrong clock left far in the future are dropped.
func (s sessionStore) loadHistory(now time.Time) signInHistory {
	if s.dir == "" {
		return signInHistory{}
	}
	var history signInHistory
	if data, err := os.ReadFile(s.historyPath()); err != nil || json.Unmarshal(data, &history) != nil {
		return signInHistory{}
	}
	history.Refusals = slices.DeleteFunc(history.Refusals, func(at time.Time) bool { return now.Sub(at).Abs() >= refusalWindow })
	slices.SortFunc(history.Refusals, time.Time.Compare)
	if left := history.NotBefore.Sub(now); left <= 0 || left > longestSignInPause {
		history.NotBefore = time.Time{}
	}
	return history
}

// editHistory never fails a run: where the folder is off or unwritable, nothing is remembered.
func (s sessionStore) editHistory(ctx context.Context, now time.Time, edit func(*signInHistory)) {
	if s.dir == "" {
		return
	}
	history := s.loadHistory(now)
	edit(&history)
	data, err := json.Marshal(history)
	if len(history.Refusals) == 0 && history.NotBefore.IsZero() {
		err = s.remove(s.historyPath())
	} else if err == nil {
		err = userdir.WriteFile(s.historyPath(), data)
	}
	if err != nil {
		s.logger.WarnContext(ctx, "Other processes will not know how this sign-in went", "cause", err)
	}
}

func (s sessionStore) clearHistory() error { return s.remove(s.historyPath()) }
