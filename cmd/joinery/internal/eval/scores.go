package eval

import (
	"fmt"
	"slices"
	"strings"
)

// Scores sums up a run.
type Scores struct {
	Keys []KeyScore `json:"keys"`
	// Answers has a line for each arm of the other suites.
	Answers    []Score     `json:"answers"`
	Rules      []RuleScore `json:"rules"`
	Skipped    []string    `json:"skipped,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`
}

// KeyScore is how well the foreign keys of a set of databases were found.
type KeyScore struct {
	Set       string  `json:"set"`
	Arm       string  `json:"arm"`
	Found     int     `json:"found"`
	Missed    int     `json:"missed"`
	False     int     `json:"false"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// Score counts the outcomes of one arm on all databases, or on those held out.
type Score struct {
	Suite         string `json:"suite"`
	Arm           string `json:"arm"`
	HeldOut       bool   `json:"held_out"`
	Model         string `json:"model,omitempty"`
	Total         int    `json:"total"`
	Right         int    `json:"right"`
	RightFlagged  int    `json:"right_flagged"`
	WrongFlagged  int    `json:"wrong_flagged"`
	SilentlyWrong int    `json:"silently_wrong"`
	Declined      int    `json:"declined"`
	Failed        int    `json:"failed"`
	// SilentShare is the share of answers with no error or warning that are not right.
	SilentShare   float64 `json:"silently_wrong_share"`
	MedianSeconds float64 `json:"median_seconds"`
	ModelCalls    int     `json:"model_calls"`
	PromptTokens  int     `json:"prompt_tokens"`
	OutputTokens  int     `json:"output_tokens"`
}

// Comparison lists the items of two runs that only one has right.
type Comparison struct {
	Shared int      `json:"shared"`
	Gained []string `json:"gained"`
	Lost   []string `json:"lost"`
}

func summarise(records []Record, holdOut []string) *Scores {
	scores := &Scores{Keys: []KeyScore{}, Answers: []Score{}, Rules: ruleScores(records)}
	groups := map[string][]Record{}
	var order []string
	for _, record := range records {
		group := record.Suite + "/" + record.Arm
		if record.Suite == Keys {
			group += "/" + record.Set
		}
		if groups[group] = append(groups[group], record); len(groups[group]) == 1 {
			order = append(order, group)
		}
	}
	for _, group := range order {
		if groups[group][0].Suite == Keys {
			scores.Keys = append(scores.Keys, keyScore(groups[group]))
			continue
		}
		scores.Answers = append(scores.Answers, answerScore(groups[group], false))
		held := slices.DeleteFunc(slices.Clone(groups[group]), func(r Record) bool { return !slices.Contains(holdOut, r.Database) })
		if len(held) > 0 {
			scores.Answers = append(scores.Answers, answerScore(held, true))
		}
	}
	return scores
}

func tally(records []Record) map[string]int {
	counts := map[string]int{}
	for _, record := range records {
		counts[record.Outcome]++
	}
	return counts
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func keyScore(records []Record) KeyScore {
	counts := tally(records)
	found, missed, wrong := counts[keyFound], counts[keyMissed], counts[keyFalse]
	return KeyScore{
		Set: records[0].Set, Arm: records[0].Arm, Found: found, Missed: missed, False: wrong,
		Precision: ratio(found, found+wrong), Recall: ratio(found, found+missed), F1: ratio(2*found, 2*found+wrong+missed),
	}
}

func answerScore(records []Record, heldOut bool) Score {
	counts := tally(records)
	score := Score{
		Suite: records[0].Suite, Arm: records[0].Arm, HeldOut: heldOut, Total: len(records), Right: counts[right],
		WrongFlagged: counts[wrongFlagged], SilentlyWrong: counts[silentlyWrong], Declined: counts[declined], Failed: counts[failed],
	}
	var seconds []float64
	for _, record := range records {
		if record.Outcome == right && record.Flagged {
			score.RightFlagged++
		}
		seconds, score.Model = append(seconds, record.Usage.Seconds), max(score.Model, record.Usage.Model)
		score.ModelCalls += record.Usage.ModelCalls
		score.PromptTokens += record.Usage.PromptTokens
		score.OutputTokens += record.Usage.OutputTokens
	}
	slices.Sort(seconds)
	score.MedianSeconds = (seconds[len(seconds)/2] + seconds[(len(seconds)-1)/2]) / 2
	score.SilentShare = ratio(score.SilentlyWrong, score.SilentlyWrong+score.Right-score.RightFlagged)
	return score
}

func compare(earlier, later []Record) *Comparison {
	before := map[string]Record{}
	for _, record := range earlier {
		before[record.key()] = record
	}
	good := func(r Record) bool { return r.Outcome == right || r.Outcome == keyFound }
	comparison := &Comparison{Gained: []string{}, Lost: []string{}}
	for _, record := range later {
		old, shared := before[record.key()]
		if !shared {
			continue
		}
		comparison.Shared++
		label := strings.TrimSpace(fmt.Sprintf("%s, %s, %s %s: %s", record.Suite, record.Arm, record.Database, record.ID, record.Question))
		if good(record) && !good(old) {
			comparison.Gained = append(comparison.Gained, label)
		} else if good(old) && !good(record) {
			comparison.Lost = append(comparison.Lost, label)
		}
	}
	return comparison
}
