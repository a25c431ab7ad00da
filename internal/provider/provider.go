// Package provider is the Terraform side: schemas, plans and diagnostics.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/account"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/clock"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/dnsclient"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/export"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/hover"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/parentrun"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun"
)

// Address is what configurations give as the source.
const Address = export.ProviderAddress

var (
	_ provider.ProviderWithFunctions     = (*hoverProvider)(nil)
	_ provider.ProviderWithListResources = (*hoverProvider)(nil)
)

// Options are what the provider takes from its surroundings.
type Options struct {
	Version string
	Clock   clock.Clock
	Getenv  func(string) string
	// RunID, which may be nil, names the Terraform command that is running. Where it gives "", each Configure starts a run.
	RunID func() string
	// Folder is where Terraform runs, if that is not the working directory.
	Folder string
	// ServesOneRun means that Terraform started this process for one command. Its journal then tells whether that is still going.
	ServesOneRun bool
}

type hoverProvider struct {
	Options
	// connection is nil while the provider's arguments are unknown.
	connection atomic.Pointer[connection]
}

// connection is what the resources of one plan or one apply share.
type connection struct {
	*tfrun.Run
	clock    clock.Clock
	selector dnsclient.ServerSelector
	onDrift  driftSetting

	mu sync.Mutex
	// unsavedPoints wait for the write that caused them to report them.
	unsavedPoints []error
}

type providerModel struct {
	Username          types.String  `tfsdk:"username"`
	Password          types.String  `tfsdk:"password"`
	TOTPSecret        types.String  `tfsdk:"totp_secret"`
	SessionCookie     types.String  `tfsdk:"session_cookie"`
	SessionDir        types.String  `tfsdk:"session_dir"`
	BackupDir         types.String  `tfsdk:"backup_dir"`
	Endpoint          types.String  `tfsdk:"endpoint"`
	RequestsPerSecond types.Float64 `tfsdk:"requests_per_second"`
	DNSServers        []*string     `tfsdk:"dns_servers"`
	Lint              types.String  `tfsdk:"lint"`
	LintIgnore        []*string     `tfsdk:"lint_ignore"`
	OnDrift           types.String  `tfsdk:"on_drift"`
}

func (p *hoverProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "hover", p.Version
}

func (p *hoverProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	secret := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages DNS records, nameservers and domain settings at the registrar Hover. Unofficial.",
		Attributes: map[string]schema.Attribute{
			"username": secret("The account's username. Environment: `HOVER_USERNAME`."),
			"password": secret("The account's password. Environment: `HOVER_PASSWORD`, or `HOVER_PASSWORD_FILE` for a file."),
			"totp_secret": secret("The authenticator secret as Hover shows it (spaces and case do not matter), or an `otpauth://` URI. " +
				"Environment: `HOVER_TOTP_SECRET`, or `HOVER_TOTP_SECRET_FILE` for a file."),
			"session_cookie": secret("The `hoverauth` cookie of a signed-in browser, or its whole Cookie header, to use instead of a sign-in. " +
				"Environment: `HOVER_SESSION_COOKIE`, or `HOVER_SESSION_COOKIE_FILE` for a file."),
			"session_dir": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "Where the session is kept between runs. Defaults to `terraform-provider-hover` in the user's cache folder; " +
					"`\"off\"` keeps none. Environment: `HOVER_SESSION_DIR`.",
			},
			"backup_dir": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "Where the journal and the restore points are kept, for `undo` and `restore`. " +
					"Defaults to a folder in the user's state folder; " +
					"`\"off\"` keeps none. Environment: `HOVER_BACKUP_DIR`.",
			},
			"endpoint": schema.StringAttribute{
				Optional: true,
				MarkdownDescription: "The URL of Hover or of a sandbox. Defaults to `" + hover.DefaultEndpoint + "`. " +
					"Plain http is allowed only for loopback. Environment: `HOVER_ENDPOINT`.",
			},
			"requests_per_second": schema.Float64Attribute{
				Optional: true,
				MarkdownDescription: "How fast to send requests to Hover. Defaults to 10, with bursts of twice that. " +
					"0 means no limit. Environment: `HOVER_REQUESTS_PER_SECOND`.",
			},
			"lint": schema.StringAttribute{
				Optional: true, Validators: parseValidator("lint setting", parseLintMode),
				MarkdownDescription: "What a plan does with mistakes that break mail or a name. `\"warn\"`, the default, shows them. " +
					"`\"error\"` fails the plan on those of level error, and `\"strict\"` on those of level warning too. " +
					"`\"off\"` does not look. Environment: `HOVER_LINT`.",
			},
			"lint_ignore": schema.SetAttribute{
				Optional: true, ElementType: types.StringType,
				Validators: []validator.Set{setvalidator.ValueStringsAre(parseValidator("lint rule", parseRuleID)...)},
				MarkdownDescription: "The ids of lint rules to skip, such as `spf-open`. To skip one for a single domain, " +
					"write `spf-open:example.com`. Environment: `HOVER_LINT_IGNORE`, separated by commas.",
			},
			"on_drift": schema.StringAttribute{
				Optional: true, Validators: parseValidator("on_drift setting", parseDriftMode),
				MarkdownDescription: "What happens if a plan would overwrite a [change made outside Terraform](guides/control-panel-edits.md): " +
					"`\"warn\"`, the default, `\"error\"` or `\"ignore\"`. Environment: `HOVER_ON_DRIFT`. " +
					"For the domains in `HOVER_OVERWRITE_DRIFT`, an error is only a warning.",
			},
			"dns_servers": schema.ListAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "The `host:port` addresses that `wait_for_dns` and `verify` ask instead of the real nameservers. " +
					"Environment: `HOVER_DNS_SERVERS`, separated by commas.",
			},
		},
	}
}

func (p *hoverProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	p.connection.Store(nil)
	if _, err := parseAllowedDeletions(p.Getenv(allowDeletionsVariable)); err != nil {
		resp.Diagnostics.AddError("Invalid provider settings", err.Error())
	}
	// The environment must not stand in for an unknown value: it may name another account.
	if !req.Config.Raw.IsFullyKnown() {
		return
	}
	var config providerModel
	if failed(&resp.Diagnostics, req.Config.Get(ctx, &config)) {
		return
	}
	client, clientErr := hover.New(config.settings().WithEnv(p.Getenv), hover.Options{Version: p.Version, Clock: p.Clock, Logger: newLogger()})
	servers, serversErr := config.dnsServers(p.Getenv)
	resolver, resolverErr := dnsclient.ParseResolver(p.Getenv("HOVER_DNS_RESOLVER"))
	lintSettings, lintErr := config.lintSettings(p.Getenv)
	onDrift, driftErr := config.driftSetting(p.Getenv)
	label, labelErr := journal.ParseLabel(p.Getenv(journal.LabelVariable))
	if err := errors.Join(clientErr, serversErr, resolverErr, lintErr, driftErr, labelErr); err != nil {
		resp.Diagnostics.AddError("Invalid provider settings", err.Error())
		return
	}
	backups, err := backup.Open(config.BackupDir.ValueString(), client.EndpointKey(), p.Getenv, p.Clock)
	if reported(&resp.Diagnostics, "Invalid provider settings", err) {
		return
	}
	if warning := client.SessionDirWarning(); warning != "" {
		resp.Diagnostics.AddWarning("The Hover session is not saved", warning)
	}
	selector := dnsclient.ServerSelector{Overrides: servers, Resolver: resolver, IsSandbox: client.IsLoopback()}
	c := &connection{clock: p.Clock, selector: selector, onDrift: onDrift}
	options := account.Options{Clock: p.Clock, Logger: newLogger(), Warn: c.noteUnsavedPoint, Backups: backups}
	options.Run = journal.Start{Origin: journal.OriginTerraform, Folder: p.Folder, Label: label}
	if p.ServesOneRun {
		backups.LockJournals(parentrun.Ended())
		options.Run.Terraform = parentrun.Process()
	}
	if p.RunID != nil {
		options.Run.ID = p.RunID()
	}
	c.Run = tfrun.New(account.New(client, options), p.Clock, lintSettings, onDrift.DriftSettings)
	p.connection.Store(c)
}

func (m providerModel) settings() hover.Settings {
	settings := hover.Settings{
		Username: m.Username.ValueString(), Password: m.Password.ValueString(), TOTPSecret: m.TOTPSecret.ValueString(),
		SessionCookie: m.SessionCookie.ValueString(), SessionDir: m.SessionDir.ValueString(), Endpoint: m.Endpoint.ValueString(),
	}
	if !m.RequestsPerSecond.IsNull() {
		settings.RequestsPerSecond = strconv.FormatFloat(m.RequestsPerSecond.ValueFloat64(), 'f', -1, 64)
	}
	return settings
}

func (m providerModel) dnsServers(getenv func(string) string) (servers []string, err error) {
	if getenv(hover.SandboxVariable) != "" {
		m.DNSServers = nil // the real servers know nothing of a rehearsal
	}
	if m.DNSServers == nil {
		servers, err = dnsclient.ParseServers(getenv("HOVER_DNS_SERVERS"))
	}
	for _, text := range m.DNSServers {
		server, parseErr := dnsclient.ParseServer(types.StringPointerValue(text).ValueString())
		servers, err = append(servers, server), cmp.Or(err, parseErr)
	}
	if err != nil {
		return nil, fmt.Errorf("dns_servers (HOVER_DNS_SERVERS): %w", err)
	}
	return servers, nil
}

// connect is for calls that cannot do without Hover. It gives nil beside an error,
// so check diags before using the result; the next call to failed does that.
func (p *hoverProvider) connect(diags *diag.Diagnostics) *connection {
	c := p.connection.Load()
	if c == nil {
		diags.AddError("The provider's settings are not known yet",
			"An argument of the hover provider depends on a value that is known only after apply, so Hover cannot be read now. "+
				"Apply what it depends on first, with -target, or give the setting in the environment instead.")
	}
	return c
}

func (p *hoverProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &recordResource{provider: p} },
		func() resource.Resource { return &recordSetResource{provider: p} },
		func() resource.Resource { return &zoneResource{provider: p} },
		func() resource.Resource { return &nameserversResource{provider: p} },
		func() resource.Resource { return &settingsResource{provider: p} },
		func() resource.Resource { return &forwardResource{provider: p} },
	}
}

func (p *hoverProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		func() datasource.DataSource { return &zoneDataSource{provider: p} },
		func() datasource.DataSource { return &recordsDataSource{provider: p} },
		func() datasource.DataSource { return &domainDataSource{provider: p} },
		func() datasource.DataSource { return &domainsDataSource{provider: p} },
	}
}

func (p *hoverProvider) ListResources(context.Context) []func() list.ListResource {
	return []func() list.ListResource{
		func() list.ListResource { return &recordResource{provider: p} },
		func() list.ListResource { return &recordSetResource{provider: p} },
		func() list.ListResource { return &zoneResource{provider: p} },
	}
}

func (p *hoverProvider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{
		func() function.Function { return parseZoneFile },
		func() function.Function { return parseRecordTable },
		func() function.Function { return mergeRecordSetsFunction{} },
	}
}
