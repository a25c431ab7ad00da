package sandbox

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxRequestBytes = 1 << 20
	maxHistory      = 100_000
)

// Request is one entry of the history.
type Request struct {
	// Position counts from 0 since the history was last taken.
	Position     int
	Method, Path string
	Header       http.Header
	Body         string
	// Status is 0 where a fault kept the request from being handled.
	Status int
}

// IsWrite reports whether the request asks for a change to the account.
func (r Request) IsWrite() bool {
	return r.Method != http.MethodGet && strings.HasPrefix(r.Path, "/api/")
}

// Fault answers a request in place of the sandbox. Calling handle lets the
// request take effect, and gives the reply that it would have had.
type Fault func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder)

// Inject has choose pick a fault, or nil, for every request from now on.
// It runs outside the sandbox's lock, so it may block or edit the account.
func (s *Server) Inject(choose func(Request) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = choose
}

// SetLatency delays every request.
func (s *Server) SetLatency(latency time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latency = latency
}

// TakeHistory returns the requests since it was last called.
func (s *Server) TakeHistory() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	history := s.history
	s.history = nil
	return history
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, "the request is too large or cut short", http.StatusBadRequest)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))

	s.mu.Lock()
	if len(s.history) >= maxHistory {
		s.history = nil
	}
	request := Request{Position: len(s.history), Method: r.Method, Path: r.URL.Path, Header: r.Header, Body: string(body)}
	s.history = append(s.history, request)
	latency, choose := s.latency, s.faults
	s.mu.Unlock()

	time.Sleep(latency)
	var fault Fault
	if choose != nil {
		fault = choose(request)
	}
	switch {
	case r.Method == http.MethodGet && len(body) > 0:
		fault = BlockPage
	case fault == nil:
		fault = func(w http.ResponseWriter, handle func() *httptest.ResponseRecorder) { forward(w, handle(), 1) }
	}
	w.Header().Set("Date", s.options.Now().UTC().Format(http.TimeFormat))
	fault(w, func() *httptest.ResponseRecorder { return s.handle(r, request) })
}

// handle runs one request at a time, which is why no handler locks.
func (s *Server) handle(r *http.Request, request Request) *httptest.ResponseRecorder {
	s.mu.Lock()
	defer s.mu.Unlock()
	if request.IsWrite() {
		s.dnsDelay.beforeWrite(s.domains, s.options.Now())
	}
	recorder := httptest.NewRecorder()
	s.routes.ServeHTTP(recorder, r)
	if request.Position < len(s.history) {
		s.history[request.Position].Status = recorder.Code
	}
	return recorder
}

// forward promises the whole reply and sends one part in so many.
func forward(w http.ResponseWriter, reply *httptest.ResponseRecorder, parts int) {
	maps.Copy(w.Header(), reply.Header())
	w.Header().Set("Content-Length", strconv.Itoa(reply.Body.Len()))
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/parts]) // the client may have left
}

// Secrets lists the credentials, codes, cookies and personal details that the
// sandbox has, for tests that look for leaks.
func (s *Server) Secrets() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Concat(s.secrets, []string{Password, TOTPSecret, normalSecret, ownerEmail, ownerStreet, ownerPhone, ownerCard})
}
