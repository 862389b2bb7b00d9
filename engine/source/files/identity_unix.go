//go:build unix

package files

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// Identity is the same for every path that leads to one file or folder. It is empty if there is none.
func Identity(path string) string {
	var status unix.Stat_t
	if unix.Stat(path, &status) != nil {
		return ""
	}
	return fmt.Sprint(status.Dev, ":", status.Ino)
}

// ChangeTime is when a file was last written or put in place. Unlike its modification time, no program can set it back.
func ChangeTime(path string) time.Time {
	var status unix.Stat_t
	if unix.Stat(path, &status) != nil {
		return time.Time{}
	}
	return time.Unix(status.Ctim.Unix())
}
