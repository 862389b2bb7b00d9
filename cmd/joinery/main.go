// Command joinery answers plain-language questions about data files, offline.
package main

import (
	"io"
	"os"

	"joinery/cmd/joinery/internal/cli"
)

func main() {
	os.Exit(withinMemory(os.Args[1:], func(args []string, stderr io.Writer) int { return cli.Main(args, os.Stdin, os.Stdout, stderr) }))
}
