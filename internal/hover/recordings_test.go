package hover_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pquerna/otp/totp"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/sandbox/sandboxtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The recordings of the real Hover are by the contributors of dns-lexicon.

const recordedDomain = "example.org"

type recorded struct {
	Method, Path      string
	Request, Response json.RawMessage
	Status            int
	ContentType       string   `json:"content_type"`
	SetCookie         []string `json:"set_cookie"`
}

type recordedRecord struct {
	ID, Name, Type, Content string
	TTL                     json.Number
	IsDefault               bool `json:"is_default"`
}

// recordedBody has the fields of all recorded requests and replies that the tests read.
type recordedBody struct {
	Record  recordedRecord `json:"dns_record"`
	Domain  struct{ DNS []recordedRecord }
	Domains []struct {
		IDs []string `json:"dns_records"`
	}
}

func decodeBody(t *testing.T, raw json.RawMessage) (body recordedBody) {
	t.Helper()
	require.NoError(t, json.Unmarshal(raw, &body))
	return body
}

func (r recordedRecord) entry() record.Entry {
	ttl, _ := r.TTL.Int64()
	return record.Entry{Record: record.Record{Name: r.Name, Type: r.Type, Content: r.Content, TTL: ttl}, ID: r.ID, Default: r.IsDefault}
}

func eachRecording(t *testing.T, test func(*testing.T, []recorded)) {
	paths, _ := filepath.Glob("../../../shared/recordings/*.jsonl")
	if len(paths) == 0 {
		t.Skip("the public recordings are not in ../shared/recordings")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			var conversation []recorded
			for line := range bytes.Lines(text) {
				var exchange recorded
				require.NoError(t, json.Unmarshal(line, &exchange))
				conversation = append(conversation, exchange)
			}
			test(t, conversation)
		})
	}
}

func TestClientSpeaksTheRecordings(t *testing.T) {
	eachRecording(t, func(t *testing.T, conversation []recorded) {
		pending := make(chan recorded, len(conversation))
		for _, exchange := range conversation {
			pending <- exchange
		}
		close(pending)
		replay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next := <-pending
			body, _ := io.ReadAll(r.Body)
			assert.Equal(t, next.Method+" "+next.Path, r.Method+" "+r.URL.Path)
			if next.Request != nil {
				assert.JSONEq(t, string(next.Request), string(body))
			}
			if strings.HasPrefix(r.URL.Path, "/api/") {
				assert.Contains(t, r.Header.Get("Cookie"), "hoverauth=0123")
			}
			w.Header()["Set-Cookie"] = next.SetCookie
			_, _ = w.Write(next.Response)
		}))
		defer replay.Close()
		h := sandboxtest.Start(t)
		h.Vars["HOVER_ENDPOINT"] = replay.URL
		client := connect(t, h)

		for _, exchange := range conversation {
			switch call := exchange.Method + " " + exchange.Path; call {
			case "GET /api/domains":
				domains, err := client.Domains(t.Context())
				require.NoError(t, err)
				require.Equal(t, recordedDomain, domains[0].Name)
				require.True(t, domains[0].UsesHoverDNS() && !domains[0].HasMail)
			case "GET /api/control_panel/dns/" + recordedDomain:
				entries, err := client.Records(t.Context(), recordedDomain)
				require.NoError(t, err)
				listed := decodeBody(t, exchange.Response).Domain.DNS
				require.Len(t, entries, len(listed))
				for i, want := range listed {
					require.Equal(t, want.entry(), entries[i])
				}
			case create:
				created, err := client.CreateRecord(t.Context(), recordedDomain, decodeBody(t, exchange.Request).Record.entry().Record)
				require.NoError(t, err)
				require.Equal(t, decodeBody(t, exchange.Response).Record.entry(), created)
			case "DELETE /api/control_panel/dns":
				require.NoError(t, client.DeleteRecords(t.Context(), recordedDomain, decodeBody(t, exchange.Request).Domains[0].IDs))
			default:
				require.Contains(t, call, "/signin")
			}
		}
		require.Empty(t, pending)
	})
}

// shapeOf gives every path of a JSON value with its type.
func shapeOf(path string, raw json.RawMessage, shape map[string]bool) map[string]bool {
	var fields map[string]json.RawMessage
	var elements []json.RawMessage
	_, _ = json.Unmarshal(raw, &fields), json.Unmarshal(raw, &elements)
	for name, value := range fields {
		shapeOf(path+"."+name, value, shape)
	}
	for _, element := range elements {
		shapeOf(path+"[]", element, shape)
	}
	kind := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "bool", 'f': "bool", 'n': "null"}[raw[0]]
	shape[path+" "+kind] = true
	return shape
}

func cookieNames(headers []string) (names []string) {
	for _, header := range headers {
		name, _, _ := strings.Cut(header, "=")
		names = append(names, name)
	}
	return names
}

func TestSandboxAnswersTheRecordings(t *testing.T) {
	eachRecording(t, func(t *testing.T, conversation []recorded) {
		h := sandboxtest.Start(t, sandboxtest.With(sandbox.Quirks{}), func(o *sandbox.Options) { o.Domains = []string{recordedDomain} })
		jar, _ := cookiejar.New(nil)
		code, err := totp.GenerateCode(strings.ReplaceAll(sandbox.TOTPSecret, " ", ""), h.Clock.Now())
		require.NoError(t, err)
		// The recordings' source left these two bodies out.
		signIn := map[string]string{
			"/signin/auth.json":  fmt.Sprintf(`{"username":%q,"password":%q}`, sandbox.Username, sandbox.Password),
			"/signin/auth2.json": fmt.Sprintf(`{"code":%q}`, code),
		}
		for _, exchange := range conversation {
			sent := strings.NewReader(string(exchange.Request) + signIn[exchange.Path])
			request, err := http.NewRequestWithContext(t.Context(), exchange.Method, h.URL()+exchange.Path, sent)
			require.NoError(t, err)
			response, err := (&http.Client{Jar: jar}).Do(request)
			require.NoError(t, err)
			body, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())

			require.Equal(t, exchange.Status, response.StatusCode, exchange.Path)
			require.Equal(t, exchange.ContentType, response.Header.Get("Content-Type"))
			require.Equal(t, cookieNames(exchange.SetCookie), cookieNames(response.Header["Set-Cookie"]))
			if exchange.Response != nil {
				paths := func(raw []byte) []string { return slices.Sorted(maps.Keys(shapeOf("", raw, map[string]bool{}))) }
				require.Equal(t, paths(exchange.Response), paths(body), exchange.Path)
			}
		}
	})
}
