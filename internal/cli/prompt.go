package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile"
	"golang.org/x/term"
)

type visibility bool

const (
	echoed visibility = true
	hidden visibility = false
)

// prompter reads answers from a terminal, or line by line from a pipe.
type prompter struct {
	env   Environment
	lines *bufio.Scanner
}

func newPrompter(env Environment) *prompter {
	return &prompter{env: env, lines: bufio.NewScanner(env.Stdin)}
}

func (p *prompter) ask(ctx context.Context, what string, shown visibility) (string, error) {
	read := func() (string, error) { return p.readPiped(what) }
	if file, isFile := p.env.Stdin.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		// Raw mode, because a terminal's own line editing cuts a pasted Cookie header short.
		before, err := term.MakeRaw(int(file.Fd()))
		if err != nil {
			return "", fmt.Errorf("the terminal cannot hide what you type (%w); pipe the answer in instead", err)
		}
		defer func() { _ = term.Restore(int(file.Fd()), before) }()
		read = func() (string, error) { return p.readTyped(what, shown) }
	}

	type result struct {
		answer string
		err    error
	}
	done := make(chan result, 1)
	go func() {
		answer, err := read()
		done <- result{answer, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case got := <-done:
		return got.answer, got.err
	}
}

// readTyped asks again after an empty line: sent to Hover, it would count as a wrong try.
func (p *prompter) readTyped(what string, shown visibility) (answer string, err error) {
	prompt := "Enter the " + what + ": "
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{p.env.Stdin, p.env.Stderr}, prompt)
	for err == nil && strings.TrimSpace(answer) == "" {
		if shown {
			answer, err = terminal.ReadLine()
		} else {
			answer, err = terminal.ReadPassword(prompt)
		}
	}
	if errors.Is(err, io.EOF) { // Ctrl-C or Ctrl-D
		return "", context.Canceled
	}
	return answer, err
}

func (p *prompter) readPiped(what string) (string, error) {
	p.env.say("Reading the %s from standard input.", what)
	for p.lines.Scan() {
		if line := strings.TrimPrefix(p.lines.Text(), "\ufeff"); strings.TrimSpace(line) != "" {
			return line, nil
		}
	}
	return "", fmt.Errorf("standard input gave no line with the %s; run this at a terminal, or pipe it in", what)
}

// confirm asks whether to make the changes that were shown. Command is what to run again with --yes.
func (e Environment) confirm(ctx context.Context, yes bool, command string) error {
	if yes {
		return nil
	}
	if stdin, isFile := e.Stdin.(*os.File); !isFile || !term.IsTerminal(int(stdin.Fd())) {
		return fmt.Errorf("nothing was changed, since there is no terminal to ask at. To make these changes, run:\n\n  %s --yes", command)
	}
	e.say("")
	answer, err := newPrompter(e).ask(ctx, `word "yes" to make these changes`, echoed)
	if err == nil && !slices.Contains([]string{"yes", "y"}, strings.ToLower(strings.TrimSpace(answer))) {
		e.say("Nothing was changed.")
		return exitStatus(failed)
	}
	return err
}

func changedSinceShown(domain string) error {
	return fmt.Errorf("the records of %s changed after these changes were shown, so none was written", domain)
}

// progress gives what prints each step of a change.
func (e Environment) progress(prefix string) func(done, total int, next []reconcile.Change) {
	return func(done, total int, next []reconcile.Change) {
		for _, change := range next {
			e.say("%s[%d/%d] %s", prefix, done+1, total, change)
		}
	}
}
