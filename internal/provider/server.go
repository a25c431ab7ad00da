package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// frameworkServer names the optional part of the protocol that the wrapper must pass on.
type frameworkServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
}

// setServer shows Terraform a zone's records as a set, while the framework
// handles them as a list: its work on a set is quadratic in the set's size.
// The two travel alike on the wire and in state. This is off the framework's
// supported path, so never point a diagnostic at one element of records.
type setServer struct{ frameworkServer }

// NewServer gives the provider as Terraform must see it.
func NewServer(options Options) tfprotov6.ProviderServer {
	framework := providerserver.NewProtocol6(&hoverProvider{Options: options})().(frameworkServer)
	return setServer{forgetfulServer{framework}}
}

func (s setServer) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.frameworkServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	recordsAsSet(resp.DataSourceSchemas[zoneTypeName])
	// The framework would take the required fields of an unknown element for missing.
	for _, field := range recordsAsSet(resp.ResourceSchemas[zoneTypeName]).Attributes {
		field.Required, field.Optional = field.Name != "ttl", field.Name == "ttl"
	}
	return resp, nil
}

func recordsAsSet(zone *tfprotov6.Schema) *tfprotov6.SchemaObject {
	i := slices.IndexFunc(zone.Block.Attributes, func(a *tfprotov6.SchemaAttribute) bool { return a.Name == "records" })
	records := zone.Block.Attributes[i].NestedType
	records.Nesting = tfprotov6.SchemaObjectNestingModeSet
	return records
}
