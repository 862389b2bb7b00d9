//go:build !unix

package main

import "os"

// peakMemory is not known here, and is left out of the tables.
func peakMemory(*os.ProcessState) int64 { return 0 }
