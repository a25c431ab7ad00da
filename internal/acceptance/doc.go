// Package acceptance tests the provider through a real Terraform or OpenTofu,
// against the sandbox, and asserts on what the sandbox holds.
package acceptance
