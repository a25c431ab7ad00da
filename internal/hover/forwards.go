package hover

import (
	"context"
	"encoding/json"
	"net/http"
)

const forwardsPath = "/api/control_panel/forwards"

// Forward is the web forward of a bare domain. Its URL is empty where there is none.
type Forward struct {
	URL     string
	Stealth bool
	// StealthUnknown is set where Hover said neither on nor off. Stealth is then false.
	StealthUnknown bool
}

// Forward reads a domain's forward.
func (c *Client) Forward(ctx context.Context, domain string) (Forward, error) {
	req := get(forwardsPath+"/{domain}", domain)
	reply, err := callJSON[struct {
		Domain struct {
			Name    string          `json:"name"`
			URL     json.RawMessage `json:"forward"`
			Stealth Switch          `json:"has_stealth_redirects"`
		} `json:"domain"`
	}](ctx, c, req)
	if err != nil {
		return Forward{}, err
	}
	if reply.Domain.URL == nil || !sameDomain(reply.Domain.Name, domain) {
		return Forward{}, req.malformed("does not hold that domain's forward")
	}
	stealth, known := reply.Domain.Stealth.Bool()
	return Forward{URL: scalarText(reply.Domain.URL), Stealth: stealth, StealthUnknown: !known}, nil
}

// SetForward edits a domain's forward. Whether it can create one is unknown.
func (c *Client) SetForward(ctx context.Context, domain string, forward Forward) error {
	type selection struct {
		ID       string   `json:"id"`
		Forwards []string `json:"forwards"`
	}
	type fields struct {
		Path    string `json:"path"`
		URL     string `json:"url"`
		Stealth bool   `json:"stealth"`
		Type    string `json:"type"`
	}
	_, err := c.call(ctx, withBody(http.MethodPut, forwardsPath, domain, struct {
		Domains []selection `json:"domains"`
		Fields  fields      `json:"fields"`
	}{[]selection{{panelID(domain), []string{"hpr-" + panelID(domain)}}}, fields{domain, forward.URL, forward.Stealth, "root"}}))
	return err
}
