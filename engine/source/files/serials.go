package files

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// serials are the dates and part numbers in a path, in the order written.
type serials struct {
	// year and month are set where the name leaves no doubt of them: by four digits, and by a month's name.
	year, month int
	yearFirst   bool
	others      []int
}

var (
	serialPart = regexp.MustCompile(`(?i)\d+|` + monthNames)
	// compactDate is a date with no separators, which a time may follow.
	compactDate = regexp.MustCompile(`^((?:19|20)\d\d)(0[1-9]|1[0-2])(?:([0-3]\d)(\d*))?$|^([0-3]\d)([0-3]\d)((?:19|20)\d\d)$`)
	fullYear    = regexp.MustCompile(`^(19|20)\d\d$`)
)

func serialsOf(path string) serials {
	var s serials
	for _, found := range serial.FindAllString(strings.ReplaceAll(path, "_", " "), -1) {
		for _, part := range serialPart.FindAllString(found, -1) {
			pieces := []string{part}
			if date := compactDate.FindStringSubmatch(part); date != nil {
				pieces = slices.DeleteFunc(date[1:], func(piece string) bool { return piece == "" })
			}
			for _, piece := range pieces {
				s.add(piece)
			}
		}
	}
	return s
}

func (s *serials) add(part string) {
	number, err := strconv.Atoi(part)
	switch {
	case err != nil:
		month, _ := time.Parse("Jan", part[:3])
		s.month = cmp.Or(s.month, int(month.Month()))
	case s.year == 0 && fullYear.MatchString(part):
		s.year, s.yearFirst = number, s.month == 0 && len(s.others) == 0
	default:
		s.others = append(s.others, number)
	}
}

// read gives the numbers from the largest unit down, for a date written in an order such as "dmy". It fails if that makes no date.
func (s serials) read(order string) (numbers []int, ok bool) {
	if s.yearFirst || s.year == 0 && s.month == 0 && len(s.others) != len(order) {
		return slices.Concat(known(s.year, s.month), s.others), true
	}
	units, rest := map[rune]int{'y': s.year, 'm': s.month}, s.others
	for _, unit := range order {
		if units[unit] == 0 && len(rest) > 0 {
			units[unit], rest = rest[0], rest[1:]
		}
	}
	isDate := units['m'] <= 12 && units['d'] <= 31
	return slices.Concat(known(units['y'], units['m'], units['d']), rest), isDate || len(s.others) < 2
}

func known(numbers ...int) []int {
	return slices.DeleteFunc(numbers, func(n int) bool { return n == 0 })
}

// period is one reading of the serials, which is the same for a month however its name spells it.
func (s serials) period() []int {
	numbers, ok := s.read("dmy")
	if !ok {
		numbers, _ = s.read("mdy")
	}
	return numbers
}

// hasMonth reports whether the serials are a month or day of some year.
func (s serials) hasMonth() bool {
	period := s.period()
	return s.year != 0 && len(period) > 1 && period[1] <= int(time.December)
}

// Chronological sorts files from the earliest to the latest, by the dates and numbers in their paths below a folder.
// If those leave the order open, it goes by when the files were written, and is not sure.
func Chronological(root string, paths []string, settings Settings) (sorted []string, sure bool) {
	orders := []string{"ymd", "dmy", "mdy"}
	if given := settings.For(paths[0], nil).Dates; given != "" {
		orders = []string{given}
	}
	var readings [][]string
	for _, order := range orders {
		if reading := sortBySerials(root, paths, order); reading != nil {
			readings = append(readings, reading)
		}
	}
	if len(slices.CompactFunc(readings, slices.Equal)) == 1 {
		return readings[0], true
	}
	written := map[string]time.Time{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			written[path] = info.ModTime()
		}
	}
	return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return written[a].Compare(written[b]) }), len(paths) == 1
}

// sortBySerials gives nil if a name is no date in that order, or two cannot be told apart.
func sortBySerials(root string, paths []string, order string) []string {
	numbers, shapes := map[string][]int{}, map[bool]bool{}
	for _, path := range paths {
		s := serialsOf(strings.TrimPrefix(path, root))
		read, ok := s.read(order)
		if !ok || len(read) == 0 {
			return nil
		}
		numbers[path], shapes[s.year == 0] = read, true
	}
	sorted := slices.SortedFunc(slices.Values(paths), func(a, b string) int { return slices.Compare(numbers[a], numbers[b]) })
	tied := len(slices.CompactFunc(slices.Clone(sorted), func(a, b string) bool { return slices.Equal(numbers[a], numbers[b]) })) < len(paths)
	if someLackYear := len(shapes) > 1; tied || someLackYear {
		return nil
	}
	return sorted
}
