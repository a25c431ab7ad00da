package provider

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

const readFailure = "Could not read from Hover"

// failed adds more to diags, and reports whether there is an error now.
func failed(diags *diag.Diagnostics, more diag.Diagnostics) bool {
	diags.Append(more...)
	return diags.HasError()
}

// reported adds err, if there is one. Summary serves where the error's type brings none of its own.
func reported(diags *diag.Diagnostics, summary string, err error) bool {
	if err != nil {
		worded := word(summary, err)
		diags.AddError(worded.summary, worded.detail)
	}
	return err != nil
}

// sentence turns a Go error into the detail of a diagnostic.
func sentence(err error) string {
	text := err.Error()
	first, size := utf8.DecodeRuneInString(text)
	// These are arguments' names, which keep their case.
	if word, _, _ := strings.Cut(text, " "); !strings.Contains(word, "_") && word != "ttl" {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

// parsedBy validates a string with the function that will read it later.
type parsedBy[T any] struct {
	what  string
	parse func(string) (T, error)
}

func parseValidator[T any](what string, parse func(string) (T, error)) []validator.String {
	return []validator.String{parsedBy[T]{what, parse}}
}

func (v parsedBy[T]) Description(context.Context) string { return "must be a valid " + v.what }

func (v parsedBy[T]) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (v parsedBy[T]) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if !isSet(req.ConfigValue) {
		return
	}
	if _, err := v.parse(req.ConfigValue.ValueString()); err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid "+v.what, sentence(err))
	}
}
