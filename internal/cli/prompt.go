package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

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
