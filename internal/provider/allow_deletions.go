package provider

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const allowDeletionsVariable = "HOVER_ALLOW_DELETIONS"

// allowedDeletions are the limits that one run raises max_deletions to, by domain.
type allowedDeletions map[string]int64

func parseAllowedDeletions(text string) (allowedDeletions, error) {
	allowed := allowedDeletions{}
	for item := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(item) == "" {
			continue
		}
		name, number, _ := strings.Cut(item, ":")
		domain, domainErr := record.ParseDomain(name)
		limit, limitErr := strconv.ParseInt(strings.TrimSpace(number), 10, 64)
		if domainErr != nil || limitErr != nil || limit < 0 {
			return nil, fmt.Errorf("%s has %q; give domains with their limits, such as example.com:6,example.org:2", allowDeletionsVariable,
				strings.TrimSpace(item))
		}
		allowed[domain] = max(allowed[domain], limit)
	}
	return allowed, nil
}

// raise never lowers a limit, and sets none where there is none.
func (a allowedDeletions) raise(domain string, limit *int64) *int64 {
	if limit == nil {
		return nil
	}
	return new(max(*limit, a[domain]))
}

// maxDeletions goes by the environment even where the provider's arguments are unknown. Configure reports a bad value.
func (p *hoverProvider) maxDeletions(domain string, limit *int64) *int64 {
	allowed, _ := parseAllowedDeletions(p.Getenv(allowDeletionsVariable))
	return allowed.raise(domain, limit)
}
