package sandbox

import (
	"io"
	"net/http"
	"net/http/httptest"
)

// Respond answers with the status and body, and the request takes no effect.
func Respond(status int, body string) Fault {
	return func(w http.ResponseWriter, _ func() *httptest.ResponseRecorder) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the client may have left
	}
}

// AfterEffect lets the request take effect, and then answers as the fault does.
func AfterEffect(fault Fault) Fault {
	return func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
		handle()
		fault(w, nil)
	}
}

// Throttle answers 429, with a Retry-After unless that is empty.
func Throttle(retryAfter string) Fault {
	return func(w http.ResponseWriter, _ func() *httptest.ResponseRecorder) {
		if retryAfter != "" {
			w.Header().Set("Retry-After", retryAfter)
		}
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

// Redirect answers 302.
func Redirect(location string) Fault {
	return func(w http.ResponseWriter, _ func() *httptest.ResponseRecorder) {
		w.Header().Set("Location", location)
		w.WriteHeader(http.StatusFound)
	}
}

// Drop closes the connection without a word.
func Drop(http.ResponseWriter, func() *httptest.ResponseRecorder) { panic(http.ErrAbortHandler) }

// CutBody lets the request take effect, and sends half of the reply.
func CutBody(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) {
	forward(w, handle(), 2)
}

// BlockPage is the bot filter's answer: HTML with a status that claims success.
func BlockPage(w http.ResponseWriter, _ func() *httptest.ResponseRecorder) {
	page(w, "Unauthorized Request Blocked", "")
}
