package main

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// Neither Go nor DuckDB can recover when the system refuses memory: they end the process with a dump of its threads. So under a
// limit the program runs as a child, with a smaller appetite, and this process says in plain words why it ended.

const (
	watchedVariable = "JOINERY_WATCHED"
	// ampleMemory is room for DuckDB's default limit and the largest result. A container that has it needs no watching.
	ampleMemory = 4 << 30
	// DuckDB gets this part of a limit. The rest is for its uncounted allocations, results and the program itself.
	queryShare        = 3
	defaultQueryBytes = 1500e6
)

// withinMemory runs the program, in a watched process if its memory is limited.
func withinMemory(args []string, run func(args []string, stderr io.Writer) int) int {
	if os.Getenv(watchedVariable) != "" {
		_ = os.Unsetenv(watchedVariable)
		const passedStderr = 3 // descriptor 2 is left to the dumps
		syscall.CloseOnExec(passedStderr)
		return run(args, os.NewFile(passedStderr, "stderr"))
	}
	if limit := memoryLimit(); limit != math.MaxUint64 {
		if status, watched := watch(args, limit); watched {
			return status
		}
	}
	return run(args, os.Stderr)
}

// memoryLimit is the tightest of ulimit's and the control group's, or the largest number if there is none.
func memoryLimit() uint64 {
	least := uint64(math.MaxUint64)
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			least = min(least, limit.Cur)
		}
	}
	membership, _ := os.ReadFile("/proc/self/cgroup")
	_, group, _ := strings.Cut(strings.TrimSpace(string(membership)), "0::")
	for _, path := range []string{filepath.Join(group, "memory.max"), "memory.max", "memory/memory.limit_in_bytes"} {
		text, _ := os.ReadFile(filepath.Join("/sys/fs/cgroup", path))
		if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil && limit < ampleMemory {
			least = min(least, limit)
		}
	}
	return least
}

var memoryRefused = regexp.MustCompile(`(?i)out of memory|cannot allocate memory|bad_alloc|pthread_create failed|failed to reserve|` +
	`failed to create new OS thread|Resource temporarily unavailable|cgo: C malloc failed`)

// watch runs the program as a child, and reports whether that could be started.
func watch(args []string, limit uint64) (status int, watched bool) {
	// A later --memory-limit overrules this one.
	queryLimit := fmt.Sprintf("--memory-limit=%dMB", min(limit/queryShare, defaultQueryBytes)/1e6)
	child := exec.Command("/proc/self/exe", append([]string{queryLimit}, args...)...)
	var dump bytes.Buffer
	child.Args[0], child.Stdin, child.Stdout, child.Stderr, child.ExtraFiles = os.Args[0], os.Stdin, os.Stdout, &dump, []*os.File{os.Stderr}
	// Left alone, the C library reserves 64 MB of addresses for every thread.
	child.Env = append(os.Environ(), watchedVariable+"=1", "MALLOC_ARENA_MAX=2")
	child.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	runtime.LockOSThread() // that signal comes when the starting thread ends
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if child.Start() != nil {
		return 0, false
	}
	go func() {
		for received := range signals {
			if received != os.Interrupt || !isInForeground() { // a terminal interrupts the child too
				_ = child.Process.Signal(received)
			}
		}
	}()
	_ = child.Wait()
	ending, _ := child.ProcessState.Sys().(syscall.WaitStatus)
	if child.ProcessState.Success() || !memoryRefused.Match(dump.Bytes()) && ending.Signal() != syscall.SIGKILL {
		_, _ = dump.WriteTo(os.Stderr)
		return exitStatus(ending), true
	}
	reportOutOfMemory(args, limit)
	return 1, true
}

func isInForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer func() { _ = terminal.Close() }()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}

// exitStatus is as a shell gives it.
func exitStatus(ending syscall.WaitStatus) int {
	if ending.Signaled() {
		return 128 + int(ending.Signal())
	}
	return ending.ExitStatus()
}

func reportOutOfMemory(args []string, limit uint64) {
	failure := &engine.Failure{Code: "out_of_memory", Message: fmt.Sprintf(
		"out of memory: this process is limited to %d MB. Raise that limit, lower --limit or --memory-limit, "+
			"or write the rows to a file with --output", limit/1e6)}
	if strings.Contains(strings.ReplaceAll(strings.Join(args, " "), "=", " "), "--format json") {
		_ = render.JSON(os.Stdout, map[string]any{"error": failure})
	}
	fmt.Fprintln(os.Stderr, "joinery:", failure.Message)
}
