package journal

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Who made a run, or saved a restore point. These words are stored.
const (
	OriginTerraform = "terraform"
	OriginRestore   = "restore"
	OriginUndo      = "undo"
	OriginPresent   = "present"
	OriginCleanup   = "cleanup"
	OriginDDNS      = "ddns"
	OriginDoctor    = "doctor"
)

// IsHook reports whether an origin is ddns or a certificate hook.
func IsHook(origin string) bool {
	return origin == OriginPresent || origin == OriginCleanup || origin == OriginDDNS
}

// IsRoutine reports whether undo and restore skip an origin by default:
// a hook runs unattended and often, and doctor leaves nothing to undo.
func IsRoutine(origin string) bool { return IsHook(origin) || origin == OriginDoctor }

const (
	// LabelVariable holds the label to note with a run.
	LabelVariable = "HOVER_RUN_LABEL"
	longestLabel  = 200
)

// ParseLabel gives the label as it is, or "" for a blank one.
func ParseLabel(text string) (string, error) {
	switch length := utf8.RuneCountInString(text); {
	case !utf8.ValidString(text):
		return "", fmt.Errorf("%s is not UTF-8 text; give another label", LabelVariable)
	case length > longestLabel:
		return "", fmt.Errorf("%s has %d characters, over the limit of %d; shorten it", LabelVariable, length, longestLabel)
	case strings.TrimSpace(text) == "":
		return "", nil
	default:
		return text, nil
	}
}
