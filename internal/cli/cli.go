// Package cli holds the subcommands that a person runs.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

const program = "terraform-provider-hover"

// Exit statuses.
const (
	succeeded = iota
	failed
	misused
)

var helpAndVersion = []string{"-h", "-help", "--help", "-version", "--version"}

// Environment is what a command takes from its surroundings.
type Environment struct {
	Version        string
	Clock          clock.Clock
	Getenv         func(string) string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Folder stands in for the working directory, where it is set.
	Folder string
	// ServesOneRun means that the process runs one command. Only then does it lock its journal.
	ServesOneRun bool
}

type command struct {
	name, arguments, summary, help string
	// takesArguments allows arguments beside the flags. All that follows "--" is an argument.
	takesArguments bool
	// takesCommand allows arguments after "--" only, so that a stray word is never run.
	takesCommand bool
	// verbatim hands over the arguments unparsed, "--" too, since they may start with a hyphen.
	// Only a lone --help or --version is a flag.
	verbatim bool
	// prepare declares the flags, and gives what runs once they are parsed.
	prepare func(*flag.FlagSet) action
}

type action func(ctx context.Context, env Environment, args []string) error

// usageError is a mistake on the command line.
type usageError struct{ error }

// guessError is --yes on a command line that does not name what to act on. Its message ends with what to run instead.
type guessError struct{ error }

// exitStatus ends a command that has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func commands() []command {
	return []command{
		loginCommand, logoutCommand, doctorCommand, domainsCommand, listCommand, exportCommand, checkCommand,
		historyCommand, undoCommand, restoreCommand, presentCommand, cleanupCommand, ddnsCommand, sandboxCommand,
	}
}

// Run carries out a command line, and gives the exit status.
func Run(ctx context.Context, args []string, env Environment) int {
	if len(args) > 1 && args[0] == "help" {
		args = []string{args[1], "--help"}
	}
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		env.print(usage())
		return succeeded
	}
	if slices.Contains([]string{"version", "-v", "-version", "--version"}, args[0]) {
		env.printVersion()
		return succeeded
	}
	i := slices.IndexFunc(commands(), func(c command) bool { return c.name == args[0] })
	if i < 0 {
		env.say("Error: there is no command %q.\n\n%s", args[0], strings.TrimSpace(usage()))
		return misused
	}
	err := commands()[i].run(ctx, args[1:], env)
	switch status, hasStatus := errors.AsType[exitStatus](err); {
	case err == nil:
		return succeeded
	case hasStatus:
		return int(status)
	case errors.As(err, new(usageError)):
		env.say("Error: %v\n%s", err, commands()[i].usage())
		return misused
	case errors.As(err, new(guessError)):
		env.say("Error: %v", err)
		return misused
	case isPlainInterrupt(err):
		env.say("Interrupted.")
		return failed
	default:
		env.say("Error: %v%s", err, advice(err))
		return failed
	}
}

func usage() string {
	var text strings.Builder
	fmt.Fprintf(&text, "An unofficial Terraform and OpenTofu provider for DNS and domains at Hover.\n"+
		"Terraform starts it by itself. These commands are for you:\n\n"+
		"Usage: %s COMMAND [--help]\n\n", program)
	for _, c := range commands() {
		fmt.Fprintf(&text, "  %-8s %s\n", c.name, c.summary)
	}
	text.WriteString("\n  --version  Print the version\n  -debug     Serve the plugin for a debugger\n\n" +
		"The commands read these environment variables: HOVER_USERNAME, HOVER_PASSWORD,\n" +
		"HOVER_TOTP_SECRET, HOVER_SESSION_COOKIE, HOVER_SESSION_DIR, HOVER_BACKUP_DIR,\n" +
		"HOVER_RUN_LABEL, HOVER_ENDPOINT, HOVER_REQUESTS_PER_SECOND, HOVER_DNS_SERVERS,\n" +
		"HOVER_DNS_RESOLVER and HOVER_LINT_IGNORE.\n" +
		"To read a secret from a file, add _FILE to its name, as in HOVER_PASSWORD_FILE.\n")
	return text.String()
}

func (c command) usage() string {
	return strings.TrimSpace("Usage: " + program + " " + c.name + " " + c.arguments)
}

func (c command) run(ctx context.Context, args []string, env Environment) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	version := flags.Bool("version", false, "")
	act := c.prepare(flags)

	if c.verbatim && (len(args) != 1 || !slices.Contains(helpAndVersion, args[0])) {
		return act(ctx, env, args)
	}
	args, afterDashes, err := parseAnywhere(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		env.print(c.usage() + "\n\n" + c.help + "\n")
		return nil
	case err != nil:
		return usageError{withoutValues(err)}
	case *version:
		env.printVersion()
		return nil
	case len(args) > 0 && c.takesCommand:
		return usageError{fmt.Errorf("%s takes no such argument; put -- before a command", c.name)}
	case len(args)+len(afterDashes) > 0 && !c.takesArguments && !c.takesCommand:
		// The argument is not repeated: it could be a password or a cookie.
		return usageError{fmt.Errorf("%s takes no such argument", c.name)}
	default:
		return act(ctx, env, append(args, afterDashes...))
	}
}

// parseAnywhere gives the arguments. Flags may follow them, which the flag package alone does not allow.
func parseAnywhere(flags *flag.FlagSet, line []string) (args, afterDashes []string, err error) {
	if end := slices.Index(line, "--"); end >= 0 {
		line, afterDashes = line[:end], line[end+1:]
	}
	for err = flags.Parse(line); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		args = append(args, flags.Arg(0))
	}
	return args, afterDashes, err
}

// withoutValues keeps the flag package from echoing a secret that was given as --cookie=VALUE.
func withoutValues(err error) error {
	if strings.HasPrefix(err.Error(), "invalid boolean") {
		return errors.New("that flag takes no value; secrets are read from standard input, never from a flag")
	}
	return err
}

func (e Environment) print(text string) { _, _ = io.WriteString(e.Stdout, text) }

func (e Environment) printVersion() { e.print(program + " " + e.Version + "\n") }

// say writes to standard error, which leaves standard output to the results.
func (e Environment) say(format string, args ...any) {
	_, _ = fmt.Fprintf(e.Stderr, format+"\n", args...)
}

func (e Environment) settings() hover.Settings { return hover.Settings{}.WithEnv(e.Getenv) }

func (e Environment) options() hover.Options {
	return hover.Options{Version: e.Version, Clock: e.Clock, Notify: func(text string) { e.say("%s", text) }}
}

// StopSignals are those that end a command in good order. SIGHUP comes from a dropped SSH session, unless nohup has it ignored.
func StopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
