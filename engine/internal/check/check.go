package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// Checker checks and repairs SQL for one question. It remembers its probes, and is not safe for concurrent use.
type Checker struct {
	Graph   *kg.Graph
	Values  *kg.ValueIndex
	Dialect *source.Dialect
	// Question may be nil, which turns off the rules that need one.
	Question *link.Question
	Run      func(context.Context, source.Request) (*source.Rows, error)

	probes map[string]probed
	// earlier is the analysis of Question.Earlier.
	earlier *analysis
}

// Report is what a check found.
type Report struct {
	Findings []Finding
	// Joins are the graph's relationships that the SQL uses.
	Joins []*kg.Relationship
	// Ambiguity is set if only the person asking can choose between readings.
	Ambiguity *Ambiguity
}

// Ambiguity is a word of the question that fits several columns equally.
type Ambiguity struct {
	Word    string
	Choices []kg.ColumnRef
}

// rule looks at one SELECT, and reports what it sees to the analysis.
type rule func(a *analysis, s *scope)

// The rules for SQL that the engine accepts, in the order in which their repairs are best made.
var soundnessRules = []rule{
	quotedColumns, unsupportedJoins, emptyJoins, unsupportedMembership, missingJoinConditions, echoedEnd, wrongRole, reversedLink, twinColumns, manyRowScalars, singlePrecision, divideCalls, wholeDivision,
	textComparisons, spellingVariants, missingValues, guessedKeys, unmatchedPatterns, bareDays, datesOutOfRange, nullsInNotIn,
	equalsNull, missingOuterJoins, unmatchedCounted, carriedConditions, unwidened, lostFigure, definedTerms, periods, forgottenValues, forgottenFlags, countedLookups, uncountedChildren, bothValues, lostAlternative,
	needlessJoins, unaskedFilters, unaskedExclusion, unaskedLimit, wrongBounds, eachOfEarlier, missingGroups, missingRanking, groupedExtremes, extremesOfAll, sortDirection, keyAsQuantity, missingCount, uncountedValues, missingStatistics, echoedValue, idleFrom, countsOfOne, summedForCounted, countedForStored, distinctCounts, linesForUnits,
	unlabelledGroups, unshownDetails, unshownColumns, unshownKey, unnamedKeys, unshownRanking, unshownEarlier,
	countedThing, fanOut, idleRowsCounted, sharedNames, repeatedRows, lostRows,
}

// Check looks for what may be wrong with SQL that the engine accepts. rows is its result, or nil if it was not run.
func (c *Checker) Check(ctx context.Context, sql string, rows *source.Rows) (report Report) {
	unchecked := func(cause any) {
		report = Report{Findings: []Finding{{Code: "unchecked", Severity: Warning, Message: fmt.Sprint("This SQL could not be checked: ", cause)}}}
	}
	defer contain(unchecked)
	a, err := c.analyse(ctx, sql)
	if err != nil {
		unchecked(err)
		return report
	}
	a.apply(soundnessRules, false)
	a.compareWithQuestion()
	if rows != nil {
		a.explainEmpty(rows)
		a.tieAtLimit(rows)
		a.tooManyRows(rows)
		a.wholeShare(rows)
	}
	report = Report{Joins: a.joinsUsed(), Ambiguity: a.ambiguity}
	for _, found := range a.issues {
		finding := Finding{Code: found.code, Severity: found.severity, Message: found.message}
		if found.edits != nil {
			finding.Fix = sqlast.Apply(sql, found.edits...)
		}
		repeated := slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.Message == finding.Message })
		if found.severity != "" && !repeated {
			report.Findings = append(report.Findings, finding)
		}
	}
	order := []Severity{Error, Warning, Note}
	slices.SortStableFunc(report.Findings, func(x, y Finding) int { return slices.Index(order, x.Severity) - slices.Index(order, y.Severity) })
	return report
}

// contain keeps a rule that trips over unusual SQL from taking the rows, or a server, down with it.
func contain(tell func(cause any)) {
	if cause := recover(); cause != nil {
		tell(cause)
	}
}

// Explain turns the engine's refusal of SQL into a finding, with a fix if repairs give one. It gives none if the SQL is not to blame.
func (c *Checker) Explain(ctx context.Context, sql string, failure error) []Finding {
	if errors.Is(failure, source.ErrRefused) {
		return []Finding{{Code: "refused", Severity: Error, Message: failure.Error()}}
	} else if _, ok := errors.AsType[*source.QueryError](failure); !ok {
		return nil
	}
	finding := Finding{Code: "invalid_sql", Severity: Error, Message: failure.Error()}
	repaired := c.Repair(ctx, sql)
	if repaired.SQL != sql && c.bind(ctx, repaired.SQL) == nil {
		finding.Fix = repaired.SQL
	}
	if len(repaired.Repairs) > 0 && strings.HasPrefix(repaired.Repairs[0].Code, "unknown_") {
		finding.Code = repaired.Repairs[0].Code
	}
	return []Finding{finding}
}
