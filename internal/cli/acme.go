package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

const (
	challengeArguments = "FQDN VALUE | -- DOMAIN TOKEN KEYAUTH"
	challengePrefix    = "_acme-challenge."

	legoCNAMEAdvice = "Set LEGO_DISABLE_CNAME_SUPPORT=true for lego. The hook itself follows a CNAME at _acme-challenge."
)

var presentCommand = command{
	name: "present", arguments: "[" + challengeArguments + "]", verbatim: true,
	summary: "Publish an ACME DNS-01 challenge, as a hook of lego or certbot",
	help: `Adds one TXT record beside any others of its name, and waits up to 5 minutes for the
domain's nameservers, or those in HOVER_DNS_SERVERS, to serve it. It follows a CNAME
within the account. Repeating it does no harm.

  FQDN VALUE               The record's full name and its value, as lego gives them
  -- DOMAIN TOKEN KEYAUTH  As lego gives them with EXEC_MODE=RAW
  no arguments             Read certbot's CERTBOT_DOMAIN (or CERTBOT_IDENTIFIER) and
                           CERTBOT_VALIDATION. Only the last call for a certificate
                           waits, for all of its names`,
	prepare: challengeAction(journal.OriginPresent, present),
}

var cleanupCommand = command{
	name: "cleanup", arguments: "[" + challengeArguments + "]", verbatim: true,
	summary: "Remove the challenge that present published",
	help: `Removes that one TXT value, and leaves any others of its name. It takes the same
arguments as present. Repeating it does no harm.`,
	prepare: challengeAction(journal.OriginCleanup, cleanUp),
}

// challenge is a TXT record that proves control of a name, in normal spelling.
type challenge struct {
	fqdn, value string
	// allNames are those that certbot proves in this run, and moreFollow says that it will call again.
	allNames   []string
	moreFollow bool
}

// challengeAction finds where the command line's challenge belongs, and hands act that place and the challenge.
func challengeAction(
	origin string, act func(context.Context, Environment, *account.Account, location, challenge) error,
) func(*flag.FlagSet) action {
	return func(*flag.FlagSet) action {
		return func(ctx context.Context, env Environment, args []string) error {
			c, err := parseChallenge(args, env.Getenv)
			if err != nil {
				return usageError{err}
			}
			a, err := env.accountFor(origin)
			if err != nil {
				return err
			}
			at, err := followCNAMEs(ctx, env, a, c.fqdn)
			if errors.As(err, new(*account.GoneError)) && !strings.HasPrefix(c.fqdn, challengePrefix) {
				return fmt.Errorf("%s is not in this Hover account. lego has probably followed a CNAME to this name.\n%s",
					c.fqdn, legoCNAMEAdvice)
			}
			if err != nil {
				return err
			}
			return act(ctx, env, a, at, c)
		}
	}
}

// parseChallenge reads the form of any of the callers.
func parseChallenge(args []string, getenv func(string) string) (challenge, error) {
	afterDashes := len(args) > 0 && args[0] == "--"
	if afterDashes {
		args = args[1:]
	}
	switch {
	case len(args) == 2:
		return newChallenge(args[0], args[1])
	case len(args) == 3 && afterDashes:
		keyAuthorization := strings.TrimSpace(args[2])
		if keyAuthorization == "" {
			return challenge{}, errors.New("the key authorization is empty")
		}
		digest := sha256.Sum256([]byte(keyAuthorization))
		return challengeFor(args[0], base64.RawURLEncoding.EncodeToString(digest[:]))
	case len(args) > 0:
		return challenge{}, errors.New("give the record's full name and its value, or three arguments after --")
	}
	domain, value := cmp.Or(getenv("CERTBOT_DOMAIN"), getenv("CERTBOT_IDENTIFIER")), getenv("CERTBOT_VALIDATION")
	if domain == "" || value == "" {
		return challenge{}, errors.New("with no arguments this is certbot's hook, and needs CERTBOT_DOMAIN and CERTBOT_VALIDATION")
	}
	c, err := challengeFor(domain, value)
	if all := cmp.Or(getenv("CERTBOT_ALL_DOMAINS"), getenv("CERTBOT_ALL_IDENTIFIERS")); all != "" {
		remaining, _ := strconv.Atoi(getenv("CERTBOT_REMAINING_CHALLENGES")) // without a count, every call waits
		c.allNames, c.moreFollow = strings.Split(all, ","), remaining > 0
	}
	return c, err
}

// challengeFor takes a name of the certificate. A wildcard is proved at its parent's name (RFC 8555).
func challengeFor(domain, value string) (challenge, error) {
	host, err := record.ParseHost(strings.TrimPrefix(strings.TrimSpace(domain), "*."))
	if err != nil {
		return challenge{}, err
	}
	return newChallenge(challengePrefix+host, value)
}

func newChallenge(fqdn, value string) (c challenge, err error) {
	c.fqdn, err = record.ParseHost(fqdn)
	if err != nil {
		return challenge{}, err
	}
	c.value, err = record.ParseContent(record.TXT, strings.TrimSpace(value))
	if err != nil {
		return challenge{}, fmt.Errorf("the challenge's value: %w", err)
	}
	return c, nil
}
