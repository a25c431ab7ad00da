package hover

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"golang.org/x/net/html"
)

// sendWithCSRFFallback sends no token until Hover turns a write away. Whether it
// needs one is unknown: older captures have none, and a recent one has.
func (c *Client) sendWithCSRFFallback(ctx context.Context, s *session, req request) ([]byte, error) {
	hadToken := s.token() != ""
	body, err := c.send(ctx, s, req)
	if !req.isWrite() || hadToken || !mayWantCSRFToken(err) {
		return body, err
	}
	switch searchErr := c.searchForCSRFToken(ctx, s, req.domain); {
	case s.token() != "":
		return c.send(ctx, s, req)
	case searchErr == nil || (errors.As(searchErr, new(*BlockedError)) && errors.Is(err, errSessionExpired)):
		// With no token to be had, Hover's answer means what it says.
		return body, err
	default:
		return nil, searchErr
	}
}

// mayWantCSRFToken includes a 401, since Rails can drop the session for just the request that lacks the token.
func mayWantCSRFToken(err error) bool {
	if blocked, ok := errors.AsType[*BlockedError](err); ok {
		return blocked.Status == http.StatusForbidden
	}
	if refused, ok := errors.AsType[*RefusedError](err); ok {
		return refused.Status == http.StatusForbidden || refused.Status == http.StatusUnprocessableEntity
	}
	return errors.Is(err, errSessionExpired)
}

// searchForCSRFToken reads the page once per session, for all writes that wait on it.
func (c *Client) searchForCSRFToken(ctx context.Context, s *session, domain string) error {
	if err := s.tokenSearch.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.tokenSearch.Release(1)
	if s.searchedForToken {
		return nil
	}
	page, err := c.send(ctx, s, request{method: http.MethodGet, pattern: "/control_panel/domain/{domain}", domain: domain, page: true})
	if err != nil && !errors.As(err, new(*RefusedError)) {
		return err
	}
	s.searchedForToken = true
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
