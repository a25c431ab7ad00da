package provider

import (
	"context"
	"log/slog"
	"maps"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// newLogger returns the logger of the packages below this one. It writes to
// Terraform's log, which tflog finds in the context, so only the *Context methods reach it.
func newLogger() *slog.Logger { return slog.New(tflogHandler{fields: map[string]any{}}) }

type tflogHandler struct {
	fields map[string]any
	// prefix names the open groups, each with a final dot.
	prefix string
}

// Enabled leaves the choice to TF_LOG.
func (tflogHandler) Enabled(context.Context, slog.Level) bool { return true }

func (h tflogHandler) Handle(ctx context.Context, entry slog.Record) error {
	fields := maps.Clone(h.fields)
	for attr := range entry.Attrs {
		addLogField(fields, h.prefix, attr)
	}
	switch {
	case entry.Level >= slog.LevelError:
		tflog.Error(ctx, entry.Message, fields)
	case entry.Level >= slog.LevelWarn:
		tflog.Warn(ctx, entry.Message, fields)
	case entry.Level >= slog.LevelInfo:
		tflog.Info(ctx, entry.Message, fields)
	default:
		tflog.Debug(ctx, entry.Message, fields)
	}
	return nil
}

func (h tflogHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.fields = maps.Clone(h.fields)
	for _, attr := range attrs {
		addLogField(h.fields, h.prefix, attr)
	}
	return h
}

func (h tflogHandler) WithGroup(name string) slog.Handler {
	h.prefix += name + "."
	return h
}

func addLogField(fields map[string]any, prefix string, attr slog.Attr) {
	switch value := attr.Value.Resolve(); value.Kind() {
	case slog.KindBool, slog.KindInt64, slog.KindUint64, slog.KindFloat64:
		fields[prefix+attr.Key] = value.Any()
	default:
		// As JSON, a duration would be nanoseconds and most errors "{}".
		fields[prefix+attr.Key] = value.String()
	}
}
