package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

// report prints findings as they come. It never prints an error's own text,
// which can name a domain or repeat Hover's words.
type report struct {
	out      io.Writer
	troubled bool
	// seen are the replies since the last finding. Calls go one at a time.
	seen      []hover.Exchange
	sentToken bool
}

func (r *report) observe(exchange hover.Exchange) {
	r.seen = append(r.seen, exchange)
	r.sentToken = r.sentToken || (exchange.SentCSRFToken && exchange.Status == http.StatusOK)
}

func (r *report) line(verdict, subject string, details ...string) {
	_, _ = fmt.Fprintf(r.out, "%-8s %s\n", verdict, subject) // nowhere else to say it
	for _, detail := range details {
		_, _ = fmt.Fprintf(r.out, "%10s %s\n", "", detail)
	}
}

// last gives the latest reply to a call, if it drew one.
func (r *report) last(call string) (hover.Exchange, bool) {
	for _, exchange := range slices.Backward(r.seen) {
		if exchange.Call == call {
			return exchange, true
		}
	}
	return hover.Exchange{}, false
}

// judge prints a call as held or differing, and reports whether it can be built on.
func (r *report) judge(call string, err error) bool {
	if errors.Is(err, context.Canceled) {
		return false
	}
	var found comparison
	want, hasShape := replies[call]
	if exchange, answered := r.last(call); answered && hasShape && exchange.Status == http.StatusOK {
		found = compare(want, exchange.Body)
	}
	if err != nil {
		found.differences = append([]string{r.describe(call, err)}, found.differences...)
	}
	verdict := "held"
	if len(found.differences) > 0 {
		verdict, r.troubled = "differs", true
	}
	r.line(verdict, call, slices.Concat(found.differences, found.additions)...)
	return err == nil
}

// answer prints what a probe showed of something that was not known.
func (r *report) answer(question, finding string) { r.line("found", question+": "+finding) }

func (r *report) describe(call string, err error) string {
	reply := ""
	if exchange, answered := r.last(call); answered {
		reply = fmt.Sprintf(" (status %d, %s)", exchange.Status, outline(exchange.Body))
	}
	switch {
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case errors.As(err, new(*hover.RefusedError)):
		return "refused" + reply
	case errors.As(err, new(*hover.BlockedError)):
		return "stopped by the bot filter" + reply
	case errors.As(err, new(*hover.ThrottledError)):
		return "throttled" + reply
	case errors.As(err, new(*hover.MalformedError)):
		return "not understood" + reply
	case errors.As(err, new(*hover.SignInError)) && !errors.As(err, new(*hover.UnavailableError)):
		return "no session" + reply
	default:
		return "no usable reply" + reply
	}
}
