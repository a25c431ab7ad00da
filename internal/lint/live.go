package lint

// The functions in this file choose what check --live asks DNS.

import (
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// ServedSets gives the sets that the zone's own nameservers must serve as they are stored.
// It leaves out those at or below a delegation, and any whose name cannot be asked for.
func ServedSets(zone Zone) [][]record.Record {
	x := newIndex(zone)
	return record.BySet(record.Sorted(record.Filter(x.records, func(r record.Record) bool {
		name, err := record.ParseName(zone.Domain, r.Spec(zone.Domain).Name)
		return record.Writable(r.Type) && err == nil && name == r.Name && x.answersFor(r)
	})))
}

// WithOutsideTarget gives the CNAME, MX and SRV records whose target another zone must answer for.
func WithOutsideTarget(zone Zone, hasHoverMail bool) []record.Record {
	x := newIndex(zone)
	return record.Sorted(record.Filter(x.records, func(r record.Record) bool {
		_, inZone := x.relative(r.Target())
		_, err := record.ParseHost(r.Target())
		switch {
		case err != nil || inZone || !x.answersFor(r) || strings.HasSuffix(r.Target(), ".invalid"):
			return false
		case r.Type == record.CNAME: // the targets of DKIM and ACME aliases are often empty on purpose
			return !strings.Contains("."+r.Name, "._")
		default:
			return r.Type == record.SRV || CarriesMail(r, hasHoverMail)
		}
	}))
}

func (x index) answersFor(r record.Record) bool {
	_, inZone := x.relative(r.FQDN(x.Domain))
	return inZone
}
