package files

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
)

// A month often arrives in another format, or with a word added to its name. Such a file is kin to the series:
// it joins if it can only be a further period, and otherwise the series says that it lacks the file.

var (
	// revisionWord marks a later issue of the same thing, and supersededWord an earlier one.
	revisionWord   = regexp.MustCompile(`^(final|v\d*|ver|version|rev\d*|revised|corrected|fixed|updated?|new|latest|copy)$`)
	supersededWord = regexp.MustCompile(`^(old|backup|bak)$`)
	nameWord       = regexp.MustCompile(`[\pL\pN]+`)
)

// words are those of the series' name, less its serials. The "(1)" of a second download counts as "copy".
func (s series) words() []string {
	return nameWord.FindAllString(strings.ReplaceAll(s.name, "(#)", " copy "), -1)
}

// extraWords gives the words that another name adds to this one, and reports whether it has all of this one's.
func (s series) extraWords(other series) (extra []string, related bool) {
	extra = other.words()
	for _, word := range s.words() {
		at := slices.Index(extra, word)
		if at < 0 {
			return nil, false
		}
		extra = slices.Delete(extra, at, at+1)
	}
	return extra, true
}

// gatherKin joins each series with its kin, and notes the kin that stay outside.
func gatherKin(groups []*Group) []*Group {
	var heads []*Group
	byWord := map[string][]*Group{}
	for _, group := range groups {
		if !group.open {
			continue
		}
		for _, word := range append(slices.Compact(slices.Sorted(slices.Values(group.series.words()))), group.series.root) {
			byWord[word] = append(byWord[word], group)
		}
		if group.Name != "" {
			heads = append(heads, group)
		}
	}
	// The plainest name and then the longest run decide what the table is called.
	slices.SortStableFunc(heads, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(len(a.series.words()), len(b.series.words())), cmp.Compare(len(b.Members), len(a.Members)))
	})
	replaced := map[*Group]*Group{}
	for _, head := range heads {
		if _, joined := replaced[head]; !joined {
			head.gather(rarest(byWord, head.series), replaced)
		}
	}
	for i, group := range groups {
		if replacement, joined := replaced[group]; joined {
			groups[i] = replacement
		}
	}
	return slices.DeleteFunc(groups, func(group *Group) bool { return group == nil })
}

// rarest gives the shortest list of groups that must hold all of a series' kin.
func rarest(byWord map[string][]*Group, s series) []*Group {
	words := s.words()
	if len(words) == 0 {
		return byWord[s.root]
	}
	return byWord[slices.MinFunc(words, func(a, b string) int { return cmp.Compare(len(byWord[a]), len(byWord[b])) })]
}

// gather looks for a group's kin. If any join it, replaced gets the whole in place of the group, and nil in place of each of them.
func (g *Group) gather(candidates []*Group, replaced map[*Group]*Group) {
	whole := &Group{Name: g.Name, series: g.series, Members: slices.Clone(g.Members), Parts: []*Group{g}}
	for _, other := range candidates {
		if _, joined := replaced[other]; joined || other == g {
			continue
		}
		switch whole.kinship(g, other) {
		case furtherPeriods:
			whole.Members, whole.Parts = append(whole.Members, other.Members...), append(whole.Parts, other)
			g.Outside = append(g.Outside, other.paths()...)
		case doubtful:
			whole.Outside, g.Outside = append(whole.Outside, other.paths()...), append(g.Outside, other.paths()...)
		}
	}
	if len(whole.Parts) == 1 {
		return
	}
	slices.SortStableFunc(whole.Members, func(a, b *kg.Table) int { return slices.Compare(whole.periodOf(a), whole.periodOf(b)) })
	if whole.stack(); whole.Stacked != nil {
		for _, part := range whole.Parts {
			replaced[part] = nil
		}
		replaced[g] = whole
	}
}

type kinship int

const (
	unrelated kinship = iota
	doubtful
	furtherPeriods
)

// kinship says how another group stands to a series, which began as head.
func (g *Group) kinship(head, other *Group) kinship {
	mine, theirs := g.series, other.series
	extra, related := mine.extraWords(theirs)
	isDated, beside := other.Name != "", mine.root == theirs.root
	nested := len(extra) == 0 && isDated && (isBelow(mine.root, theirs.root) || isBelow(theirs.root, mine.root))
	if !related || !beside && !nested || !alike(head.Members[0], other.Members[0], isDated) {
		return unrelated
	}
	allAre := func(kind *regexp.Regexp) bool {
		return !slices.ContainsFunc(extra, func(word string) bool { return !kind.MatchString(word) })
	}
	switch {
	case head.Certain || other.Certain:
		return doubtfulIf(beside && len(extra) == 0 && mine.folders == theirs.folders && mine.sheet == theirs.sheet)
	case !isDated:
		return doubtfulIf(len(mine.words()) > 0 && (len(extra) == 0 || !allAre(supersededWord)))
	}
	repeated, overlapping := g.comparePeriods(other)
	switch {
	case overlapping == 0 && beside && mine.sheet == theirs.sheet && allAre(revisionWord):
		return furtherPeriods
	case len(extra) == 0 && beside && mine.sheet == theirs.sheet:
		return doubtfulIf(repeated < len(other.Members))
	}
	// Another word on the same periods is another thing, such as a budget, unless it says that the file is a revision.
	return doubtfulIf(overlapping == 0 || len(extra) > 0 && allAre(revisionWord))
}

func doubtfulIf(condition bool) kinship {
	if condition {
		return doubtful
	}
	return unrelated
}

// alike reports whether two tables share most of their columns. Without a date to vouch for it, one must have all the other's.
func alike(a, b *kg.Table, isDated bool) bool {
	shared := sharedColumns(a, b)
	return shared*2 > max(len(a.Columns), len(b.Columns)) && (isDated || shared == min(len(a.Columns), len(b.Columns)))
}

func (g *Group) periodOf(member *kg.Table) []int {
	return serialsOf(strings.TrimPrefix(member.Location.Files[0], g.series.root)).period()
}

// comparePeriods counts the other group's files whose period this one has, and those whose period is, holds or lies in one of its own.
func (g *Group) comparePeriods(other *Group) (repeated, overlapping int) {
	own, around := map[string]bool{}, map[string]bool{}
	for _, member := range g.Members {
		period := g.periodOf(member)
		own[fmt.Sprint(period)] = true
		for end := range period {
			around[fmt.Sprint(period[:end+1])] = true
		}
	}
	for _, member := range other.Members {
		period := other.periodOf(member)
		overlaps := around[fmt.Sprint(period)]
		for end := range period {
			overlaps = overlaps || own[fmt.Sprint(period[:end+1])]
		}
		if own[fmt.Sprint(period)] {
			repeated++
		}
		if overlaps {
			overlapping++
		}
	}
	return repeated, overlapping
}

// WouldInclude reports whether a file that could not be read is named like the members.
func (g *Group) WouldInclude(path string, settings Settings) bool {
	s, inSeries := seriesOfFile(path, settings)
	extra, related := g.series.extraWords(s)
	otherWord := slices.ContainsFunc(extra, func(word string) bool { return !revisionWord.MatchString(word) })
	return inSeries && related && !otherWord && s.root == g.series.root
}
