package store

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// smallDisk mounts a file system of its own, which takes Linux and root. Unlike file modes, its limits bind root too.
func smallDisk(t *testing.T, size string) (dir string) {
	dir = t.TempDir()
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size="+size, "tmpfs", dir).CombinedOutput(); err != nil {
		t.Skipf("cannot mount a tmpfs: %v: %s", err, output)
	}
	t.Cleanup(func() { must(t, exec.Command("umount", "--lazy", dir).Run()) })
	return dir
}

func expectCannotWrite(t *testing.T, err, cause error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause.Error()) || !strings.Contains(err.Error(), "--store") {
		t.Fatalf("got %v; want %q and a way out", err, cause)
	}
}

func TestFullDiskKeepsThePreviousGraph(t *testing.T) {
	const size = 1 << 20
	disk := smallDisk(t, "8m")
	s, filler := For(disk, nil), filepath.Join(disk, "filler")
	stored := numbered(0, size)
	save(t, s, stored)
	must(t, s.Write(Conversations, "a", "kept"))
	if err := os.WriteFile(filler, make([]byte, 8<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk gave %v", err)
	}
	expectCannotWrite(t, s.Write(Conversations, "a", "lost"), syscall.ENOSPC)
	var conversation string
	if must(t, s.Read(Conversations, "a", &conversation)); conversation != "kept" {
		t.Errorf("the conversation is %q", conversation)
	}
	// Free the disk a little at a time, so that a save runs out at each of its stages.
	full, err := os.Stat(filler)
	must(t, err)
	for left := full.Size(); ; left -= 60 << 10 {
		must(t, os.Truncate(filler, left))
		_, err := s.Save(numbered(1, size))
		if err == nil {
			break
		}
		expectCannotWrite(t, err, syscall.ENOSPC)
		expectStored(t, s, stored)
	}
	expectStored(t, s, numbered(1, size))
}

func TestReadOnlyStoreIsStillRead(t *testing.T) {
	disk := smallDisk(t, "8m")
	s := For(disk, nil)
	save(t, s, numbered(1, 100))
	must(t, exec.Command("mount", "-o", "remount,ro", disk).Run())
	_, err := s.Lock(t.Context(), "refresh")
	expectCannotWrite(t, err, syscall.EROFS)
	_, err = s.Save(numbered(2, 100))
	expectCannotWrite(t, err, syscall.EROFS)
	expectStored(t, s, numbered(1, 100))
}
