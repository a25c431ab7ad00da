package cli

import (
	"context"
	"flag"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

var loginCommand = command{
	name: "login", arguments: "[--cookie]",
	summary: "Sign in and save the session",
	help: `Signs in to Hover and saves the session for later runs. It asks for what the
environment lacks, and takes codes that come by mail. Secrets are not echoed.

  --cookie  Take the session of a browser instead: read its hoverauth cookie, or its
            whole Cookie header, from standard input`,
	prepare: func(flags *flag.FlagSet) action {
		cookie := flags.Bool("cookie", false, "")
		return func(ctx context.Context, env Environment, _ []string) error {
			signIn := loginWithPassword
			if *cookie {
				signIn = loginWithCookie
			}
			if err := signIn(ctx, env); err != nil {
				return err
			}
			env.say("Signed in. The session is saved, and serves until Hover ends it.")
			return nil
		}
	},
}

var logoutCommand = command{
	name: "logout", summary: "End the saved session",
	help: "Ends the saved session at Hover and removes it from this machine. A session that\ncame from a browser ends there too.",
	prepare: func(*flag.FlagSet) action {
		return func(ctx context.Context, env Environment, _ []string) error {
			client, err := hover.New(env.settings(), env.options())
			if err != nil {
				return err
			}
			found, err := client.Logout(ctx)
			if err == nil && found {
				env.say("Signed out.")
			} else if err == nil {
				env.say("There is no saved session.")
			}
			return err
		}
	},
}

func loginWithPassword(ctx context.Context, env Environment) (err error) {
	settings, input := env.settings(), newPrompter(env)
	// Checked first, so that nobody types a password in vain.
	if _, err := hover.New(settings, env.options()); err != nil {
		return err
	}
	if settings.Username == "" {
		if settings.Username, err = input.ask(ctx, "username", echoed); err != nil {
			return err
		}
		settings.Username = strings.TrimSpace(settings.Username)
	}
	if settings.Password == "" {
		if settings.Password, err = input.ask(ctx, "password", hidden); err != nil {
			return err
		}
	}
	client, err := hover.New(settings, env.options())
	if err != nil {
		return err
	}
	return client.Login(ctx, func(mailed bool) (string, error) {
		if !mailed {
			return input.ask(ctx, "code from your authenticator app", hidden)
		}
		env.say("Hover has mailed you a code. Take it from the newest mail: more than five wrong codes lock the account.")
		return input.ask(ctx, "code from the mail", hidden)
	})
}

func loginWithCookie(ctx context.Context, env Environment) error {
	client, err := hover.New(env.settings(), env.options())
	if err != nil {
		return err
	}
	cookie, err := newPrompter(env).ask(ctx, "hoverauth cookie or Cookie header", hidden)
	if err != nil {
		return err
	}
	return client.LoginWithCookie(ctx, cookie)
}
