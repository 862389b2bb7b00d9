package files

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/kg"
)

// readLines gives the rows that are read from a file, the sum of their last numbers, and whether queries would be warned.
func readLines(t testing.TB, dir string, lines []string) (rows, sum int, warned bool) {
	path := filepath.Join(dir, "t.csv")
	must(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	staged, values := stageRows(t, kg.Location{Format: CSV, Files: []string{path}}, nil)
	last := strings.Count(lines[0], ",")
	for _, r := range values {
		n, _ := strconv.Atoi(r[last])
		sum += n
	}
	return len(values), sum, slices.ContainsFunc(staged.Notes, func(note kg.Note) bool { return note.Caution })
}

// report writes groups within groups, each with a total.
type report struct {
	random *rand.Rand
	above  bool
	// label spells a total's first two cells.
	label          func(group string) string
	maxRows, names int
	rows           int
}

func (r *report) name() string {
	r.names++
	return strings.Map(func(digit rune) rune { return digit - '0' + 'k' }, strconv.Itoa(1000+r.names))
}

func (r *report) group(depth int, withTotal bool) (lines []string, sum int) {
	name := r.name()
	count := 2 + r.random.IntN(3)
	if depth == 0 {
		count = 2 + r.random.IntN(r.maxRows)
	}
	for range count {
		if depth > 0 {
			inner, n := r.group(depth-1, true)
			lines, sum = append(lines, inner...), sum+n
			continue
		}
		n := 100 + r.random.IntN(9000)
		lines, sum = append(lines, fmt.Sprintf("%s,%s,%d", name, r.name(), n)), sum+n
		r.rows++
	}
	total := fmt.Sprintf("%s,%d", r.label(name), sum)
	switch {
	case !withTotal:
		return lines, sum
	case r.above:
		return append([]string{total}, lines...), sum
	}
	return append(lines, total), sum
}

var totalSpellings = []func(string) string{
	func(string) string { return "," },
	func(group string) string { return group + "," },
	func(group string) string { return group + " összesen," },
	func(group string) string { return group + ",σύνολο" },
	func(string) string { return "jumla," },
}

func TestTotalsOfAnyLayoutAreLeftOut(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		r := &report{
			random: rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), above: rapid.Bool().Draw(rt, "above"),
			label: totalSpellings[rapid.IntRange(0, len(totalSpellings)-1).Draw(rt, "label")], maxRows: 6,
		}
		lines, want := r.group(rapid.IntRange(1, 3).Draw(rt, "depth"), rapid.Bool().Draw(rt, "grand total"))
		if rows, sum, _ := readLines(t, dir, append([]string{"group,item,n"}, lines...)); rows != r.rows || sum != want {
			rt.Fatalf("%d rows with sum %d, want %d with %d:\n%s", rows, sum, r.rows, want, strings.Join(lines, "\n"))
		}
	})
}

func TestTotalsFarDownALargeFileAreLeftOut(t *testing.T) {
	for depth := range 2 {
		for _, above := range []bool{false, true} {
			r := &report{random: rand.New(rand.NewPCG(3, 0)), above: above, label: totalSpellings[2], maxRows: 10 * sampleRows}
			lines, want := r.group(depth, true)
			rows, sum, warned := readLines(t, t.TempDir(), append([]string{"group,item,n"}, lines...))
			if rows != r.rows || sum != want || warned || rows <= sampleRows {
				t.Errorf("depth %d, above %t: %d rows with sum %d, want %d with %d; warned: %t", depth, above, rows, sum, r.rows, want, warned)
			}
		}
	}
}

// Small numbers and empty cells make sums by chance as likely as they get.
func TestOrdinaryRowsAreNeverLostInSilenceAndRarelyDoubted(t *testing.T) {
	const tables = 500
	dir, random, doubted := t.TempDir(), rand.New(rand.NewPCG(1, 2)), 0
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range tables {
		lines, largest := []string{"who,kind,memo,n"}, []int{3, 10, 100, 10_000}[random.IntN(4)]
		for range 3 + random.IntN(1<<random.IntN(7)) {
			lines = append(lines, fmt.Sprintf("%s,%s,%s,%d",
				pick("Ann", "Bo", "Cy", "Di", "Ed Lee"), pick("pen", "pen set", "ink", "pad", ""), pick("", "", "late"), random.IntN(largest+1)))
		}
		rows, _, warned := readLines(t, dir, lines)
		if rows != len(lines)-1 && !warned {
			t.Fatalf("only %d rows of:\n%s", rows, strings.Join(lines, "\n"))
		}
		if warned {
			doubted++
		}
	}
	if doubted*40 > tables {
		t.Errorf("%d of %d tables drew a warning", doubted, tables)
	}
}
