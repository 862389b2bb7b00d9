package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// figure is what one operation cost. The zero figure is one that does not apply.
type figure struct {
	median time.Duration
	peak   int64
}

func (f figure) String() string {
	if f.median == 0 {
		return ""
	}
	text := fmt.Sprintf("%.1f ms", f.median.Seconds()*1000)
	if f.median >= time.Second {
		text = fmt.Sprintf("%.2f s", f.median.Seconds())
	}
	if f.peak > 0 {
		text += fmt.Sprintf(", %d MB", f.peak>>20)
	}
	return text
}

func (b *bench) median(call func() error) (time.Duration, error) {
	var times []time.Duration
	for began := time.Now(); len(times) == 0 || len(times) < b.runs && time.Since(began) < b.budget; {
		started := time.Now()
		if err := call(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(started))
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

func (b *bench) command(argv []string) *exec.Cmd {
	command := exec.CommandContext(b.ctx, argv[0], argv[1:]...)
	command.Dir = b.scratch // where there is no joinery.yaml
	return command
}

// once runs a whole process.
func (b *bench) once(input string, argv ...string) (output []byte, peak int64, err error) {
	var diagnostics bytes.Buffer
	command := b.command(argv)
	command.Stdin, command.Stderr = strings.NewReader(input), &diagnostics
	if output, err = command.Output(); err != nil {
		return nil, 0, fmt.Errorf("%s: %w\n%.1000s%.1000s", command, err, output, &diagnostics)
	}
	return output, peakMemory(command.ProcessState), nil
}

// cold times whole processes.
func (b *bench) cold(input string, argv ...string) (f figure, err error) {
	f.median, err = b.median(func() error {
		_, peak, err := b.once(input, argv...)
		f.peak = max(f.peak, peak)
		return err
	})
	return f, err
}

// child is a running process that is spoken to in lines.
type child struct {
	*exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
}

func (c *child) exchange(line string) (string, error) {
	if _, err := io.WriteString(c.input, line+"\n"); err != nil {
		return "", err
	}
	return c.output.ReadString('\n')
}

func (b *bench) start(argv ...string) (*child, error) {
	c := &child{Cmd: b.command(argv)}
	input, inputErr := c.StdinPipe()
	output, outputErr := c.StdoutPipe()
	c.input, c.output, c.Stderr = input, bufio.NewReader(output), os.Stderr
	return c, errors.Join(inputErr, outputErr, c.Start())
}

func (c *child) stop() { _, _ = c.Process.Kill(), c.Wait() }

// warm times calls to one running process. connect readies it, and gives the call. A first call is left out if warmUp is set.
func (b *bench) warm(argv []string, warmUp bool, connect func(*child) (func() error, error)) (f figure, err error) {
	c, err := b.start(argv...)
	if err != nil {
		return f, err
	}
	call, err := connect(c)
	if err == nil && warmUp {
		err = call()
	}
	if err == nil {
		f.median, err = b.median(call)
	}
	c.stop()
	f.peak = peakMemory(c.ProcessState)
	if err != nil {
		return f, fmt.Errorf("%s: %w", c.Cmd, err)
	}
	return f, nil
}

// sending is a connect for a process that answers a line with a line, and ends if it cannot.
func sending(setUp, line string) func(*child) (func() error, error) {
	return func(c *child) (func() error, error) {
		_, err := c.exchange(setUp)
		return func() error { _, err := c.exchange(line); return err }, err
	}
}
