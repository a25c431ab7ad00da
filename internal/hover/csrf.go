package hover

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"golang.org/x/net/html"
)

// sendWithCSRFFallback sends no token until Hover refuses a write. Whether it
// needs one is unknown: older captures have none, and a recent one has.
func (c *Client) sendWithCSRFFallback(ctx context.Context, s *session, req request) ([]byte, error) {
	hadToken := s.token() != ""
	body, err := c.send(ctx, s, req)
	if !req.isWrite() || hadToken || !mayWantCSRFToken(err) {
		return body, err
	}
	if lookErr := c.lookForCSRFToken(ctx, s, req.domain); lookErr != nil {
		return nil, lookErr
	}
	if s.token() == "" {
		return body, err
	}
	return c.send(ctx, s, req)
}

func mayWantCSRFToken(err error) bool {
	if blocked, ok := errors.AsType[*BlockedError](err); ok {
		return blocked.Status == http.StatusForbidden
	}
	refused, ok := errors.AsType[*RefusedError](err)
	return ok && (refused.Status == http.StatusForbidden || refused.Status == http.StatusUnprocessableEntity)
}

// lookForCSRFToken reads the page once per session, for all writes that wait on it.
func (c *Client) lookForCSRFToken(ctx context.Context, s *session, domain string) error {
	s.csrfLook.Lock()
	defer s.csrfLook.Unlock()
	if s.lookedForToken {
		return nil
	}
	page, err := c.send(ctx, s, request{method: http.MethodGet, pattern: "/control_panel/domain/{domain}", domain: domain, page: true})
	if err != nil && !Is[*RefusedError](err) {
		return err
	}
	s.lookedForToken = true
	s.setToken(csrfToken(page))
	return nil
}

func csrfToken(page []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		tag := tokens.Token()
		attributes := map[string]string{}
		for _, attribute := range tag.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		if tag.Data == "meta" && attributes["name"] == "csrf-token" && isHeaderSafe(attributes["content"]) {
			return attributes["content"]
		}
	}
	return ""
}
