package merge

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// softestFirst are the endings that can be merged. The softest wins, so that no sender is treated worse than its module asked.
var softestFirst = []string{"?all", "~all", "-all"}

// joinSPF gives one record that allows every sender that any of the records allows.
// Receivers go by the first term that matches, so it refuses a term whose effect depends on its place.
func joinSPF(records []value) (string, error) {
	terms, isListed, hasExplanation := []string{"v=spf1"}, map[string]bool{}, false
	for _, r := range records {
		hasEnded := false
		for _, written := range strings.Fields(r.Content)[1:] {
			term := normalTerm(written)
			isEnding, isExplanation := slices.Contains(softestFirst, term), strings.HasPrefix(term, "exp=")
			switch {
			case term == "all":
				return "", termError(records, r, written, "would let anyone send")
			case strings.HasPrefix(term, "redirect="):
				return "", termError(records, r, written, "would not apply as it does now; use include: in its place")
			case hasEnded && !modifierPattern.MatchString(term):
				return "", termError(records, r, written, "comes after all, so it has no effect now and would have one")
			case isEnding:
				hasEnded = true
			case strings.ContainsAny(term[:1], "-~?"):
				return "", termError(records, r, written, "could shut out the senders of another record")
			case isListed[term]:
			case isExplanation && hasExplanation:
				return "", termError(records, r, written, "would be a second exp")
			default:
				terms, hasExplanation = append(terms, written), hasExplanation || isExplanation
			}
			isListed[term] = true
		}
	}
	if i := slices.IndexFunc(softestFirst, func(ending string) bool { return isListed[ending] }); i >= 0 {
		terms = append(terms, softestFirst[i])
	}
	return strings.Join(terms, " "), nil
}

var modifierPattern = regexp.MustCompile(`^[a-z][a-z0-9_.-]*=`)

// normalTerm is never empty. It keeps the case from a macro on, since that changes a macro's meaning.
func normalTerm(written string) string {
	start, macros, hasMacro := strings.Cut(written, "%")
	if start = strings.ToLower(start); hasMacro {
		start += "%" + macros
	}
	return cmp.Or(strings.TrimSuffix(strings.TrimPrefix(start, "+"), "."), written)
}

func termError(records []value, at value, term, why string) error {
	arguments := make([]int, len(records))
	for i, r := range records {
		arguments[i] = r.argument
	}
	return fmt.Errorf("there are SPF records in %s, and the term %q in argument %d %s. Change that term, or write the one SPF record by hand",
		nameArguments(arguments...), record.Shorten(term), at.argument, why)
}
