package export

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
)

var switchArguments = []struct {
	name    string
	setting hover.Setting
}{{"locked", hover.Locked}, {"auto_renew", hover.AutoRenew}, {"whois_privacy", hover.WhoisPrivacy}}

// Settings gives hover_domain_settings and any hover_forward, to follow HCL or Sets.
// It leaves out each switch that Hover calls neither on nor off.
func Settings(info hover.Domain, forward hover.Forward) string {
	var out, arguments strings.Builder
	for _, argument := range switchArguments {
		if on, known := info.Switches[argument.setting].Bool(); known {
			fmt.Fprintf(&arguments, "%s = %t\n", argument.name, on)
		}
	}
	out.WriteString("\n")
	openResource(&out, "hover_domain_settings", info.Name, info.Name)
	if arguments.Len() == 0 {
		arguments.WriteString("# Hover reports no switch as on or off.\n")
	}
	out.WriteString(arguments.String() + "}\n")
	if forward.URL != "" {
		writeForward(&out, info.Name, forward)
	}
	return formatted(&out)
}

func writeForward(out *strings.Builder, domain string, forward hover.Forward) {
	out.WriteString("\n")
	if _, err := account.ParseForwardURL(forward.URL); err != nil {
		// The URL is not quoted, since it may hold a password.
		out.WriteString("# hover_forward cannot declare this domain's forward: " +
			"it needs a whole http or https URL, with no space, user or password.\n")
		return
	}
	openResource(out, "hover_forward", domain, domain)
	fmt.Fprintf(out, "url = %s\n", Quote(forward.URL))
	if !forward.StealthUnknown {
		fmt.Fprintf(out, "stealth = %t\n", forward.Stealth)
	}
	out.WriteString("}\n")
}
