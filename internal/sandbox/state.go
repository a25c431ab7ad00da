package sandbox

import (
	"encoding/json"
	"fmt"
	"slices"
)

const (
	// ParkingAddress is where Hover points a new domain.
	ParkingAddress = "216.40.34.41"
	// HoverMail is the content of a new domain's MX record.
	HoverMail  = "10 mx.hover.com.cust.hostedemail.com"
	defaultTTL = 900
)

// Record is a record as Hover lists it.
type Record struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Type      string `json:"type"`
	Content   string `json:"content"`
	TTL       int64  `json:"ttl"`
	IsDefault bool   `json:"is_default"`
	CanRevert bool   `json:"can_revert"`
}

// Switch is a domain setting in one of the JSON forms that Hover has sent.
type Switch string

const (
	True        Switch = `true`
	False       Switch = `false`
	On          Switch = `"on"`
	Off         Switch = `"off"`
	Null        Switch = `null`
	Unsupported Switch = `"unsupported"`
	// Missing leaves the key out of the reply.
	Missing Switch = `missing`
)

func (s Switch) MarshalJSON() ([]byte, error) { return json.RawMessage(s), nil }

// IsZero tells the encoder to leave the key out.
func (s Switch) IsZero() bool { return s == Missing }

// Domain is all that the sandbox holds of one domain.
type Domain struct {
	ID, Name                        string
	Records                         []Record
	Nameservers                     []string
	Locked, AutoRenew, WhoisPrivacy Switch
	Mailboxes                       int
	RegisteredDate, RenewalDate     string
	Forward                         string
	Stealth                         bool
	// StealthAs, where it is set, is sent in place of Stealth.
	StealthAs Switch
}

// AddDomain registers a domain with Hover's defaults. One that exists is left as it is.
func (s *Server) AddDomain(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.find(name) != nil {
		return
	}
	now := s.options.Now()
	domain := &Domain{
		ID: s.newID("dom"), Name: name, Nameservers: []string{"ns2.hover.com", "ns1.hover.com"},
		Locked: True, AutoRenew: True, WhoisPrivacy: True,
		RegisteredDate: now.Format("2006-01-02"), RenewalDate: now.AddDate(1, 0, 0).Format("2006-01-02"),
	}
	for _, r := range [][3]string{{"@", "A", ParkingAddress}, {"*", "A", ParkingAddress}, {"@", "MX", HoverMail}} {
		added := Record{ID: s.newID("dns"), Name: r[0], Type: r[1], Content: r[2], TTL: defaultTTL, IsDefault: true}
		domain.Records = append(domain.Records, added)
	}
	s.domains = append(s.domains, domain)
}

// RemoveDomain takes a domain out of the account.
func (s *Server) RemoveDomain(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.domains = slices.DeleteFunc(s.domains, func(d *Domain) bool { return d.Name == name })
}

// Domain returns a copy of a domain that exists.
func (s *Server) Domain(name string) Domain {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.find(name).clone()
}

// Edit changes a domain that exists, unchecked and unrecorded. New records get ids.
func (s *Server) Edit(name string, edit func(*Domain)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	domain := s.find(name)
	before := slices.Clone(domain.Records)
	edit(domain)
	for i := range domain.Records {
		if domain.Records[i].ID == "" {
			domain.Records[i].ID = s.newID("dns")
		}
	}
	s.showEdit(domain, before)
}

func (d *Domain) clone() *Domain {
	clone := *d
	clone.Records = slices.Clone(d.Records)
	clone.Nameservers = slices.Clone(d.Nameservers)
	return &clone
}

func (d *Domain) panelID() string { return "domain-" + d.Name }

func (s *Server) find(name string) *Domain {
	for _, domain := range s.domains {
		if domain.Name == name {
			return domain
		}
	}
	return nil
}

func (s *Server) newID(prefix string) string {
	s.lastID++
	return fmt.Sprint(prefix, s.lastID)
}
