// Package review applies the rules to SQL. It alone decides what each class of rule may see and do.
package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/repair"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// Each round makes one repair, and then looks at the SQL afresh.
const maxRounds = 24

// Reviewer checks and repairs SQL for one question, which may be nil. It is not safe for concurrent use.
type Reviewer struct {
	*rule.Data
	Question *link.Question
	// Compiled says that the SQL was made from a short query, so that its joins and grain need no check.
	Compiled bool
}

// aboutValues are the codes of the rules that apply to compiled SQL too.
var aboutValues = strings.Fields(`unknown_value value_variants equals_null empty_result tie_at_limit mixed_currency
	value_unused period_unused unasked_filter`)

// Report is what a check found.
type Report struct {
	Findings []finding.Finding
	// Joins are the graph's relationships that the SQL uses.
	Joins []*kg.Relationship
	// Ambiguity is set if only the person asking can choose between readings.
	Ambiguity *rule.Ambiguity
}

// apply has the chosen rules look at an analysis, and stops at the first after which enough is true.
func (r Reviewer) apply(a *rule.Analysis, chosen func(*rule.Rule) bool, enough func() bool) {
	for _, next := range Rules {
		if a.Question = r.Question; next.Class == rule.ProvedByData {
			a.Question = nil
		}
		lacksQuestion, isSound := next.Class == rule.ReadsQuestion && r.Question == nil, r.Compiled && !slices.Contains(aboutValues, next.Code)
		if chosen(next) && !lacksQuestion && !isSound {
			applyContained(a, next)
		}
		if enough() {
			return
		}
	}
}

// applyContained keeps a rule that trips over unusual SQL from taking the rows, or a server, down with it.
func applyContained(a *rule.Analysis, next *rule.Rule) {
	defer func() {
		if cause := recover(); cause != nil {
			a.GiveUp("The rule %s could not be applied to this SQL: %v", next.Name, cause)
		}
	}()
	a.Apply(next)
}

// Check looks for what may be wrong with SQL that the engine accepts. result is nil if it was not run.
func (r Reviewer) Check(ctx context.Context, sql string, result *source.Rows) Report {
	a, err := r.Analyse(ctx, sql)
	var report Report
	if a.Result = result; err != nil {
		a.GiveUp("This SQL could not be checked: %v", err)
	} else {
		r.apply(a, func(next *rule.Rule) bool { return next.Class != rule.MakesSQLRun }, func() bool { return false })
		report.Joins = a.Joins()
	}
	for _, issue := range a.Issues {
		found := finding.Finding{Code: issue.Rule.Code, Rule: issue.Rule.Name, Severity: issue.Severity, Message: issue.Message}
		if fixed := sqlast.Apply(sql, issue.Edits...); fixed != sql && !r.Compiled && r.Bind(ctx, fixed) == nil {
			found.Fix = fixed
		}
		if found.Fix != "" && found.Severity != finding.Note && found.Code != "fan_out" && a.GivesSameRows(found.Fix) {
			found.Severity, found.Message = finding.Note, found.Message+" Here that makes no difference."
		}
		if found.Code == "empty_result" && r.Question != nil {
			found.Severity = finding.Warning
		}
		if !slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Message == found.Message }) {
			report.Findings, report.Ambiguity = append(report.Findings, found), cmp.Or(report.Ambiguity, issue.Ambiguity)
		}
	}
	finding.Sort(report.Findings)
	return report
}

// Repaired is SQL after its repairs.
type Repaired struct {
	SQL     string
	Repairs []finding.Repair
	// Doubts are warnings about the repairs that had to guess.
	Doubts []finding.Finding
}

// Repair makes SQL run, and mends what the data proves wrong. rejection is the error that running it gave, if it was run.
func (r Reviewer) Repair(ctx context.Context, sql string, rejection error) Repaired {
	repaired, tried := Repaired{SQL: sql}, map[string]bool{sql: true}
	for range maxRounds {
		issue := r.nextRepair(ctx, repaired.SQL, rejection, tried)
		if issue == nil {
			break
		}
		repaired.SQL, rejection = sqlast.Apply(repaired.SQL, issue.Edits...), nil
		tried[repaired.SQL] = true
		made := finding.Repair{Code: issue.Rule.Code, Rule: issue.Rule.Name, Message: issue.Repair}
		if !issue.Interim && !slices.Contains(repaired.Repairs, made) {
			repaired.Repairs = append(repaired.Repairs, made)
		}
		if issue.Guess {
			message := "This repair is a guess: " + made.Message
			repaired.Doubts = append(repaired.Doubts, finding.Finding{Code: CodeGuess, Severity: finding.Warning, Message: message})
		}
	}
	repaired.SQL = strings.ReplaceAll(repaired.SQL, " ON "+repair.NoCondition, "")
	return repaired
}

// CodeGuess marks a repair that chose among several, or went by a mere resemblance of names.
const CodeGuess = "guessed_repair"

func (r Reviewer) nextRepair(ctx context.Context, sql string, rejection error, tried map[string]bool) (chosen *rule.Issue) {
	rejection = cmp.Or(rejection, r.Bind(ctx, sql))
	a, unparsed := r.Analyse(ctx, sql)
	if rejection != nil && !IsRejection(rejection) || rejection == nil && unparsed != nil {
		return nil
	}
	allowed := func(next *rule.Rule) bool {
		return rejection == nil && next.Applied || rejection != nil && next.Class == rule.MakesSQLRun
	}
	r.apply(a, allowed, func() bool {
		for _, issue := range a.Issues {
			next := sqlast.Apply(sql, issue.Edits...)
			if chosen == nil && issue.Repair != "" && !tried[next] && (rejection != nil || r.Bind(ctx, next) == nil) {
				chosen = &issue
			}
		}
		return chosen != nil
	})
	return chosen
}

// IsRejection reports whether an error is the engine's complaint about the SQL itself.
func IsRejection(err error) bool {
	_, rejected := errors.AsType[*source.QueryError](err)
	return rejected
}

// Explain turns the engine's refusal of SQL into a finding, with a fix if repairs give one. It gives none if the SQL is not to blame.
func (r Reviewer) Explain(ctx context.Context, sql string, failure error) []finding.Finding {
	found := finding.Finding{Code: "invalid_sql", Severity: finding.Error, Message: failure.Error()}
	if errors.Is(failure, source.ErrRefused) {
		found.Code = "refused"
		return []finding.Finding{found}
	}
	if !IsRejection(failure) {
		return nil
	}
	repaired := r.Repair(ctx, sql, failure)
	if repaired.SQL != sql && r.Bind(ctx, repaired.SQL) == nil {
		found.Fix = repaired.SQL
	}
	if len(repaired.Repairs) > 0 && strings.HasPrefix(repaired.Repairs[0].Code, "unknown_") {
		found.Code = repaired.Repairs[0].Code
	}
	return []finding.Finding{found}
}
