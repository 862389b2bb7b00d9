package infer

import (
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"joinery/kg"
)

const (
	sketchSize   = 96
	maxKeyLength = 128
	// freeText is the shape of a value with too many parts to be a code.
	freeText = "long"
)

// NewSketch sums up a profiled column from the distinct values of a sample, which may be all of them.
// It fails for a column that cannot be a key.
func NewSketch(column *kg.Column, values []string, all bool) (kg.Sketch, bool) {
	if len(values) == 0 || column.Form == kg.Prose || column.Kind == kg.Boolean || column.Kind == kg.Timestamp {
		return kg.Sketch{}, false
	}
	sketch := kg.Sketch{Whole: true, Low: math.MaxInt64, High: math.MinInt64}
	shapes := map[string]int{}
	for _, value := range values {
		if column.Kind == kg.Decimal {
			value = trimZeroFraction(value) // data frames write ids with gaps as floats
		}
		sketch.Whole = sketch.Whole && widen(&sketch, value)
		if len(value) > maxKeyLength || column.Kind == kg.Decimal && !sketch.Whole {
			return kg.Sketch{}, false
		}
		sketch.Hashes = append(sketch.Hashes, hash(value))
		if !sketch.Whole && len(shapes) < sketchSize {
			shapes[shape(value)]++
		}
	}
	if sketch.Whole && column.Kind.IsNumber() {
		sketch.Whole = widen(&sketch, trimZeroFraction(column.Min)) && widen(&sketch, trimZeroFraction(column.Max))
	}
	for pattern, count := range shapes {
		if best := shapes[sketch.Shape]; count > best || count == best && pattern < sketch.Shape {
			sketch.Shape = pattern
		}
	}
	slices.Sort(sketch.Hashes)
	sketch.Complete = all && (column.Unique || len(values) <= sketchSize)
	if !sketch.Complete {
		sketch.Hashes = slices.Clone(sketch.Hashes[:min(len(values), sketchSize)])
	}
	return sketch, true
}

// widen stretches the sketch's range to a value, if that is a whole number as SQL prints it.
func widen(sketch *kg.Sketch, value string) bool {
	number, err := strconv.ParseInt(value, 10, 64)
	if err != nil || len(value) > 1 && (value[0] == '0' || value[0] == '+') {
		return false
	}
	sketch.Low, sketch.High = min(sketch.Low, number), max(sketch.High, number)
	return true
}

func trimZeroFraction(number string) string {
	if whole, fraction, ok := strings.Cut(number, "."); ok && strings.Trim(fraction, "0") == "" {
		return whole
	}
	return number
}

// hash is part of the store's format. The multiplication spreads the low entropy of short keys.
func hash(value string) uint32 { return crc32.ChecksumIEEE([]byte(value)) * 2654435761 }

// shape reduces a value to its runs of letters and digits, and its signs: "AB-123" is "a-9".
func shape(value string) string {
	var pattern []rune
	for _, r := range value {
		if unicode.IsLetter(r) {
			r = 'a'
		} else if unicode.IsDigit(r) {
			r = '9'
		}
		if len(pattern) == 0 || pattern[len(pattern)-1] != r {
			pattern = append(pattern, r)
		}
	}
	if len(pattern) > 8 {
		return freeText
	}
	return string(pattern)
}

// contained estimates the share of the child's distinct values among all of the parent's.
func contained(child, parent kg.Sketch) float64 {
	sample := child.Hashes[:min(len(child.Hashes), sketchSize)]
	found := 0
	for i, value := range sample {
		if _, ok := slices.BinarySearch(parent.Hashes, value); ok {
			found++
		} else if i >= 7 && found == 0 {
			return 0
		}
	}
	return float64(found) / float64(len(sample))
}
