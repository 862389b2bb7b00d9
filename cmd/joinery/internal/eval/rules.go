package eval

import (
	"cmp"
	"slices"
	"strings"

	"joinery/engine"
)

// RuleScore counts the queries on which one rule made a repair, or gave an error or warning.
type RuleScore struct {
	Rule string `json:"rule"`
	// Action is "repaired" or "warned".
	Action  string `json:"action"`
	OnWrong int    `json:"on_wrong"`
	OnRight int    `json:"on_right"`
	// OnPlanted counts apart the faults that were planted, since there are as many of those as one cares to plant.
	OnPlanted int `json:"on_planted"`
	// Databases counts those in which it fired on wrong SQL, planted or not.
	Databases int `json:"databases"`
}

// ruleScores judges a repair by the SQL as it was written, and a finding by the SQL that it was made on.
func ruleScores(records []Record) []RuleScore {
	scores, helped := map[RuleScore]*RuleScore{}, map[RuleScore][]string{}
	for _, record := range records {
		if strings.HasSuffix(record.Arm, sqlAlone) || record.Outcome == failed {
			continue
		}
		for key, wasRight := range firings(record) {
			score := cmp.Or(scores[key], new(key))
			scores[key] = score
			switch {
			case wasRight:
				score.OnRight++
			case record.Suite == Faults:
				score.OnPlanted++
			default:
				score.OnWrong++
			}
			if !wasRight && !slices.Contains(helped[key], record.Database) {
				helped[key], score.Databases = append(helped[key], record.Database), score.Databases+1
			}
		}
	}
	list := []RuleScore{}
	for _, score := range scores {
		list = append(list, *score)
	}
	slices.SortFunc(list, func(a, b RuleScore) int { return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Rule, b.Rule)) })
	return list
}

// firings says, of each rule that fired on a record, whether the SQL was right.
func firings(record Record) map[RuleScore]bool {
	fired := map[RuleScore]bool{}
	for _, made := range record.Repairs {
		// Of a model's own drafts it is not known how they would have done unrepaired.
		if record.Suite == Drafts || record.Suite == Faults {
			fired[RuleScore{Rule: made.Rule, Action: "repaired"}] = record.Arm == "was "+right || record.Arm == untouched
		}
	}
	for _, found := range record.Findings {
		if found.Severity != engine.Note {
			fired[RuleScore{Rule: cmp.Or(found.Rule, found.Code), Action: "warned"}] = record.Outcome == right
		}
	}
	return fired
}
