package short

import (
	"slices"
	"strings"
)

func mapped[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

func those[T any](items []T, test func(T) bool) []T {
	passed, _ := partition(items, test)
	return passed
}

func every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// distinct keeps the first of the items that share a key.
func distinct[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return those(items, func(item T) bool {
		k := key(item)
		first := !seen[k]
		seen[k] = true
		return first
	})
}

func itself[T any](item T) T { return item }

// cheapest keeps the items that tie for the lowest cost.
func cheapest[T any](items []T, cost func(T) int) (best []T) {
	lowest := 0
	for _, item := range items {
		switch price := cost(item); {
		case best == nil || price < lowest:
			best, lowest = []T{item}, price
		case price == lowest:
			best = append(best, item)
		}
	}
	return best
}

// preferring keeps the items that pass the test, or all of them if none does.
func preferring[T any](items []T, test func(T) bool) []T {
	if passed := those(items, test); len(passed) > 0 {
		return passed
	}
	return items
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// listed is "a, b and c", with the given last word.
func listed(items []string, last string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + last + " " + items[len(items)-1]
}
