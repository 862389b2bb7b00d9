package store

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	saverVariable = "JOINERY_TEST_SAVER"
	// savedSize is enough for several volumes.
	savedSize = volumeBytes / 2
)

// TestMain lets the test binary stand in for another process, which saves as many graphs as its argument says.
func TestMain(m *testing.M) {
	dir := os.Getenv(saverVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	saves, _ := strconv.Atoi(os.Args[1])
	for range saves {
		fmt.Println("saving")
		if err := saveNext(&Store{dir}); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

func saveNext(s *Store) error {
	unlock, err := s.Lock(context.Background(), "refresh")
	if err != nil {
		return err
	}
	defer unlock()
	number, err := loadWhole(s)
	if err == nil {
		_, err = s.Save(numbered(number+1, savedSize))
	}
	return err
}

// loadWhole gives the stored graph's number, if all its parts are of that one save.
func loadWhole(s *Store) (int, error) {
	got, _, err := s.Load(context.Background(), true)
	if err != nil || got == nil {
		return 0, fmt.Errorf("no graph: %w", err)
	}
	if !reflect.DeepEqual(got, numbered(got.Cutoff, savedSize)) {
		return 0, fmt.Errorf("graph %d has parts of another", got.Cutoff)
	}
	return got.Cutoff, nil
}

func saver(t *testing.T, s *Store, saves int) *exec.Cmd {
	command := exec.CommandContext(t.Context(), os.Args[0], strconv.Itoa(saves))
	command.Env, command.Stderr = append(os.Environ(), saverVariable+"="+s.Dir()), os.Stderr
	return command
}

func TestKilledSaveLeavesAWholeGraph(t *testing.T) {
	t.Parallel()
	s, random := newStore(t), rand.New(rand.NewPCG(1, 1))
	save(t, s, numbered(0, savedSize))
	started := time.Now()
	must(t, saveNext(s))
	oneSave, latest := time.Since(started), 1
	for range 50 {
		command := saver(t, s, 1000)
		output, err := command.StdoutPipe()
		must(t, err)
		must(t, command.Start())
		_, err = bufio.NewReader(output).ReadString('\n')
		must(t, err)
		time.Sleep(time.Duration(random.Float64() * 1.5 * float64(oneSave)))
		must(t, command.Process.Kill())
		_ = command.Wait()
		number, err := loadWhole(s)
		if must(t, err); number < latest {
			t.Fatalf("graph %d came back after %d", number, latest)
		}
		latest = number
	}
	must(t, saveNext(s))
	if entries, _ := os.ReadDir(s.Dir()); sharedReading && len(entries) != 2+len(volumes(t, s)) {
		t.Errorf("the next save left more than the head, the lock and the volumes in use: %v", entries)
	}
}

func TestEightSaversAndAReader(t *testing.T) {
	t.Parallel()
	const savers, saves = 8, 5
	s := newStore(t)
	save(t, s, numbered(0, savedSize))
	var group errgroup.Group
	for range savers {
		group.Go(saver(t, s, saves).Run)
	}
	finished := make(chan error, 1)
	go func() { finished <- group.Wait() }()
	for len(finished) == 0 {
		_, err := loadWhole(s)
		must(t, err)
	}
	must(t, <-finished)
	expectStored(t, s, numbered(savers*saves, savedSize))
}
