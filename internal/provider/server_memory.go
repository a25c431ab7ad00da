package provider

import (
	"context"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// forgetfulServer lets a call's loggers be collected when the call ends. The
// framework keeps every call's context for the life of the process, which
// costs some 100 MB in a plan of a thousand resources.
type forgetfulServer struct{ frameworkServer }

// loan is a context that has another's values only until they are taken back.
type loan struct {
	context.Context
	lender atomic.Pointer[context.Context]
}

func (l *loan) Value(key any) any {
	own, lender := l.Context.Value(key), l.lender.Load()
	if own != nil || lender == nil {
		return own
	}
	return (*lender).Value(key)
}

func onLoan[Request, Response any](ctx context.Context, req Request, call func(context.Context, Request) (Response, error)) (Response, error) {
	bare, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	lent := &loan{Context: bare}
	lent.lender.Store(&ctx)
	defer lent.lender.Store(nil)
	return call(lent, req)
}

func (s forgetfulServer) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return onLoan(ctx, req, s.frameworkServer.ValidateResourceConfig)
}

func (s forgetfulServer) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return onLoan(ctx, req, s.frameworkServer.UpgradeResourceState)
}

func (s forgetfulServer) UpgradeResourceIdentity(ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return onLoan(ctx, req, s.frameworkServer.UpgradeResourceIdentity)
}

func (s forgetfulServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return onLoan(ctx, req, s.frameworkServer.ReadResource)
}

func (s forgetfulServer) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return onLoan(ctx, req, s.frameworkServer.PlanResourceChange)
}

func (s forgetfulServer) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return onLoan(ctx, req, s.frameworkServer.ApplyResourceChange)
}

func (s forgetfulServer) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	return onLoan(ctx, req, s.frameworkServer.ImportResourceState)
}
