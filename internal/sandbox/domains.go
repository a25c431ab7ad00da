package sandbox

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
)

// Hover's replies carry personal details, so the sandbox's carry made-up ones.
const (
	ownerEmail  = "private-owner@mail.invalid"
	ownerStreet = "1 Private Lane"
	ownerPhone  = "+1.5555550100"
	ownerCard   = "private-billing@mail.invalid"

	ownerAccount = `{"email":"` + ownerEmail + `","email_secondary":null,"billing":{"pay_mode":"paypal","paypal_email":"` + ownerCard + `"}}`
	ownerContact = `{"status":"active","org_name":"","first_name":"Sandbox","last_name":"Owner","email":"` + ownerEmail +
		`","phone":"` + ownerPhone + `","fax":"","address1":"` + ownerStreet +
		`","address2":"","address3":"","city":"Nowhere","state":"ON","zip":"A0A 0A0","country":"CA"}`
	ownerContacts = `{"owner":` + ownerContact + `,"admin":` + ownerContact + `,"tech":` + ownerContact + `,"billing":` + ownerContact + `}`
)

type registration struct {
	ID             string          `json:"id"`
	Name           string          `json:"domain_name"`
	Mailboxes      int             `json:"num_emails"`
	Status         string          `json:"status"`
	RegisteredDate string          `json:"registered_date"`
	RenewalDate    string          `json:"renewal_date"`
	DisplayDate    string          `json:"display_date"`
	AutoRenew      Switch          `json:"auto_renew,omitzero"`
	Renewable      bool            `json:"renewable"`
	Locked         Switch          `json:"locked,omitzero"`
	WhoisPrivacy   Switch          `json:"whois_privacy,omitzero"`
	Nameservers    []string        `json:"nameservers"`
	User           json.RawMessage `json:"hover_user"`
	Contacts       json.RawMessage `json:"contacts"`
	Glue           struct{}        `json:"glue"`
}

func (d *Domain) registration() registration {
	return registration{
		ID: d.ID, Name: d.Name, Mailboxes: d.Mailboxes, Status: "active", Renewable: true,
		RegisteredDate: d.RegisteredDate, RenewalDate: d.RenewalDate, DisplayDate: d.RenewalDate,
		AutoRenew: d.AutoRenew, Locked: d.Locked, WhoisPrivacy: d.WhoisPrivacy, Nameservers: d.Nameservers,
		User: json.RawMessage(ownerAccount), Contacts: json.RawMessage(ownerContacts),
	}
}

func (s *Server) listDomains(w http.ResponseWriter, _ *http.Request) {
	domains := []registration{}
	for _, domain := range s.domains {
		domains = append(domains, domain.registration())
	}
	reply(w, http.StatusOK, struct {
		success
		Domains []registration `json:"domains"`
	}{succeeded, domains})
}

func (s *Server) showDomain(w http.ResponseWriter, r *http.Request) {
	if domain := s.domainOr404(w, r.PathValue("domain")); domain != nil {
		reply(w, http.StatusOK, struct {
			success
			Domain registration `json:"domain"`
		}{succeeded, domain.registration()})
	}
}

func (s *Server) setDomainField(w http.ResponseWriter, r *http.Request) {
	body, ok := decode[struct {
		Field string          `json:"field"`
		Value json.RawMessage `json:"value"`
	}](w, r)
	if !ok {
		return
	}
	domain := s.panelDomainOr404(w, r.PathValue("id"))
	if domain == nil {
		return
	}
	setting := map[string]*Switch{"locked": &domain.Locked, "autorenew": &domain.AutoRenew, "whois_privacy": &domain.WhoisPrivacy}[body.Field]
	value := Switch(body.Value)
	var nameservers []string
	switch {
	case body.Field == "nameservers" && json.Unmarshal(body.Value, &nameservers) == nil && len(nameservers) >= 2:
		slices.Reverse(nameservers) // Hover keeps no order
		domain.Nameservers = nameservers
	case setting != nil && *setting != Unsupported && (value == True || value == False):
		*setting = value
	default:
		unprocessable(w)
		return
	}
	reply(w, http.StatusOK, succeeded)
}

func (s *Server) showForward(w http.ResponseWriter, r *http.Request) {
	domain := s.domainOr404(w, r.PathValue("domain"))
	if domain == nil {
		return
	}
	type forwards struct {
		ID        string   `json:"id"`
		Name      string   `json:"name"`
		Redirects []string `json:"redirects"`
		Forward   string   `json:"forward"`
		Stealth   Switch   `json:"has_stealth_redirects,omitzero"`
	}
	reply(w, http.StatusOK, struct {
		success
		Domain forwards `json:"domain"`
	}{succeeded, forwards{
		domain.panelID(), domain.Name, []string{}, domain.Forward, cmp.Or(domain.StealthAs, Switch(strconv.FormatBool(domain.Stealth))),
	}})
}

func (s *Server) setForward(w http.ResponseWriter, r *http.Request) {
	body, ok := decode[struct {
		Domains [1]struct {
			ID       string   `json:"id"`
			Forwards []string `json:"forwards"`
		} `json:"domains"`
		Fields struct {
			Path    string `json:"path"`
			URL     string `json:"url"`
			Stealth bool   `json:"stealth"`
			Type    string `json:"type"`
		} `json:"fields"`
	}](w, r)
	if !ok {
		return
	}
	domain := s.panelDomainOr404(w, body.Domains[0].ID)
	if domain == nil {
		return
	}
	if !slices.Equal(body.Domains[0].Forwards, []string{"hpr-" + domain.panelID()}) ||
		body.Fields.Path != domain.Name || body.Fields.Type != "root" || body.Fields.URL == "" {
		unprocessable(w)
		return
	}
	domain.Forward, domain.Stealth = body.Fields.URL, body.Fields.Stealth
	reply(w, http.StatusOK, succeeded)
}
