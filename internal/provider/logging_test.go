package provider

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/stretchr/testify/require"
)

func TestLoggerKeepsLevelsAndFields(t *testing.T) {
	var out bytes.Buffer
	ctx := tflogtest.RootLogger(t.Context(), &out)
	logger := newLogger()
	logger.With("domain", "example.com").WithGroup("retry").WarnContext(ctx, "Waiting", "wait", time.Second, "cause", errors.New("status 503"))
	logger.DebugContext(ctx, "Hover call", "status", 200)

	entries, err := tflogtest.MultilineJSONDecode(&out)
	require.NoError(t, err)
	require.Equal(t, []map[string]any{
		{
			"@level": "warn", "@module": "provider", "@message": "Waiting", "domain": "example.com", "retry.wait": "1s", "retry.cause": "status 503",
		},
		{"@level": "debug", "@module": "provider", "@message": "Hover call", "status": 200.0},
	}, entries)
}
