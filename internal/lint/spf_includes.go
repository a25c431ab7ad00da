package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const mostSPFLookups = 10

// OutsideIncludes gives the hosts in other zones that the zone's SPF records lead to, and that OutsideTXT lacks.
// Add their answers and call it again to get the next level. Like a receiver, it stops after ten lookups.
func OutsideIncludes(zone Zone) []string {
	c := newChecker(zone)
	for _, r := range record.Filter(c.records, func(r record.Record) bool { return r.Type == record.TXT && IsSPF(r) }) {
		c.countLookups([]record.Record{r}, 0)
	}
	return slices.Sorted(maps.Keys(c.unaskedHosts))
}

// countLookups adds the lookups of the path's last record to count. Like a receiver, it stops once it is over the limit.
func (c *checker) countLookups(path []record.Record, count int) (total int, loops bool) {
	for _, host := range c.parsedSPF(path[len(path)-1]).lookups {
		count++
		included, _ := c.spfRecordsOf(host)
		if len(included) == 1 && slices.Contains(path, included[0]) {
			return count, true
		}
		if len(included) == 1 && count <= mostSPFLookups {
			count, loops = c.countLookups(append(path, included[0]), count)
		}
		if loops || count > mostSPFLookups {
			break
		}
	}
	return count, loops
}

// checkIncludes follows only the records of other zones, since those of this zone get findings of their own.
func (c *checker) checkIncludes(r record.Record) {
	type include struct{ host, via string }
	var pending []include
	follow := func(from record.Record, via string) {
		for _, host := range c.parsedSPF(from).lookups {
			pending = append(pending, include{host, via})
		}
	}
	follow(r, "")
	for i := 0; i < min(len(pending), mostSPFLookups); i++ {
		host, via := pending[i].host, pending[i].via
		found, isComplete := c.spfRecordsOf(host)
		isOutside := len(found) > 0 && strings.HasSuffix(found[0].Name, ".")
		switch {
		case isComplete && len(found) == 0:
			c.report(RuleSPFInclude, r, "The record refers to %s%s, which has no SPF record, so an SPF check that gets that far ends in an error. "+
				"Correct the name, or remove the term.", quoteTerm(host), via)
			return
		case isOutside && len(found) > 1:
			c.report(RuleSPFInclude, r, "The record refers to %s%s, which has %d SPF records, so an SPF check that gets that far ends in an error. "+
				"Tell that domain's owner, or remove the term.", quoteTerm(host), via, len(found))
			return
		case isOutside:
			follow(found[0], cmp.Or(via, fmt.Sprintf(" (through %s)", quoteTerm(host))))
		}
	}
}

// spfRecordsOf gives the SPF records that a host is certain to have, and whether it is certain to have no others.
// A record of another zone has the full name, with a final dot.
func (c *checker) spfRecordsOf(host string) (found []record.Record, isComplete bool) {
	host = strings.TrimSuffix(host, ".")
	if host == "" || strings.Contains(host, "%") {
		return nil, false
	}
	host = c.endOfAliases(host)
	name, inZone := c.relative(host)
	if !inZone {
		return c.outsideSPF(host)
	}
	source, certain := c.source(name, record.TXT)
	if _, asked := c.spfAt[source]; !asked {
		c.spfAt[source] = record.Filter(c.set(source, record.TXT), IsSPF)
	}
	_, isSourceCertain := c.source(name, everyType...)
	wildcardMayBeHidden := !c.names[name] && !isSourceCertain // by a record of any type at the name
	if wildcardMayBeHidden && len(c.spfAt[source]) > 0 {
		return nil, false
	}
	return c.spfAt[source], certain && !c.partial && !c.has(source, record.CNAME)
}

func (c *checker) outsideSPF(host string) (found []record.Record, isAnswered bool) {
	values, isAnswered := c.OutsideTXT[host]
	if !isAnswered {
		c.unaskedHosts[host] = true
	}
	for _, value := range values {
		found = append(found, record.Record{Name: host + ".", Type: record.TXT, Content: value})
	}
	return record.Filter(found, IsSPF), isAnswered
}

// mayListRefusedSenders reports whether a record may be there for a term such as -include:, where +all means "refuse the rest".
func (c *checker) mayListRefusedSenders(r record.Record) bool {
	if c.excluded == nil {
		c.excluded = map[record.Record]bool{}
		for _, other := range record.Filter(c.records, func(r record.Record) bool { return r.Type == record.TXT && IsSPF(r) }) {
			for _, host := range c.parsedSPF(other).excludes {
				if found, _ := c.spfRecordsOf(host); len(found) == 1 {
					c.excluded[found[0]] = true
				}
			}
		}
	}
	// We may not see the record that includes this one. Then go by its looks: it refuses some senders, or its name sends no mail.
	looksLikeOne := strings.Contains(r.Content, " -") || strings.HasPrefix(r.Name, "_")
	mayHaveUnseenUser := looksLikeOne && (c.partial || c.isUncertain(record.Apex, record.TXT))
	return r.Name != record.Apex && (c.excluded[r] || mayHaveUnseenUser)
}
