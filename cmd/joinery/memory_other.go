//go:build !linux

package main

import (
	"io"
	"os"
)

// withinMemory only runs the program: other systems page memory out rather than refuse it.
func withinMemory(args []string, run func(args []string, stderr io.Writer) int) int {
	return run(args, os.Stderr)
}
