// Command reference prints the manual's page of commands, for make docs.
package main

import (
	"log"
	"os"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/cli"
)

func main() {
	if _, err := os.Stdout.WriteString(cli.Reference()); err != nil {
		log.Fatal(err)
	}
}
