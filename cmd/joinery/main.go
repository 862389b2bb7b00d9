// Command joinery answers plain-language questions about data files, offline.
package main

import (
	"os"

	"joinery/cmd/joinery/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
