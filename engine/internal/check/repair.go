package check

import (
	"context"
	"errors"
	"slices"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// Each round makes one repair, and then looks at the SQL afresh.
const maxRepairRounds = 24

// The rules for SQL that the engine rejects. They run only then, so a gap in name resolution cannot spoil valid SQL.
var validityRules = []rule{
	unknownTables, quotedStrings, quotedColumns, lookupsByMissingKeys, brokenCorrelations, unknownColumns, ambiguousColumns, brokenJoins,
	foreignFunctions, aggregatesInWhere, nestedAggregates, textComparisons, missingValues, mistypedArguments, unsupportedMembership, mismatchedMembership, ungroupedColumns,
}

// Repaired is SQL after its repairs.
type Repaired struct {
	SQL     string
	Repairs []Repair
	// Doubts are warnings about the repairs that had to guess.
	Doubts []Finding
}

// Repair mends what the graph and the data can mend, and never changes what the SQL asks.
func (c *Checker) Repair(ctx context.Context, sql string) (repaired Repaired) {
	repaired.SQL = sql
	defer contain(func(any) {}) // the repairs so far stand, and Check reports what it cannot follow
	tried := map[string]bool{sql: true}
	for range maxRepairRounds {
		found, next := c.nextRepair(ctx, repaired.SQL, tried)
		if found == nil {
			break
		}
		repaired.SQL, tried[next] = next, true
		if repair := (Repair{Code: found.code, Message: found.repair}); !found.interim && !slices.Contains(repaired.Repairs, repair) {
			repaired.Repairs = append(repaired.Repairs, repair)
			if found.guess {
				repaired.Doubts = append(repaired.Doubts, Finding{Code: "guessed_repair", Severity: Warning, Message: "This repair is a guess: " + found.repair})
			}
		}
	}
	return repaired
}

func (c *Checker) nextRepair(ctx context.Context, sql string, tried map[string]bool) (*issue, string) {
	failure := c.bind(ctx, sql)
	var rejected *source.QueryError
	if failure != nil && !errors.As(failure, &rejected) {
		return nil, ""
	}
	var issues []issue
	if failure != nil {
		issues = c.spellingIssues(sql)
	}
	if a, err := c.analyse(ctx, sql); err == nil && len(issues) == 0 {
		if a.failure = failure; failure != nil {
			a.apply(validityRules, true)
		} else {
			a.apply(soundnessRules, true)
		}
		issues = a.issues
	}
	for _, found := range issues {
		next := sqlast.Apply(sql, found.edits...)
		if found.repair != "" && !tried[next] && (failure != nil || c.bind(ctx, next) == nil) {
			return &found, next
		}
	}
	return nil, ""
}
