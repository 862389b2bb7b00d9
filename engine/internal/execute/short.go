package execute

import (
	"context"
	"errors"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
)

// Compiler compiles short queries about a view.
func Compiler(v *workspace.View) short.Compiler {
	return short.Compiler{Graph: v.Graph, Dialect: v.Dialect, Today: v.Today()}
}

// Rejected makes the compiler's complaint about a query one like the engine's. Other errors pass unchanged.
func Rejected(err error) error {
	if unclear, ok := errors.AsType[*short.Error](err); ok {
		return &source.QueryError{Message: unclear.Message}
	}
	return err
}

// prepare turns what was written into SQL that the engine and the rules can read.
func prepare(ctx context.Context, v *workspace.View, written string) (Result, error) {
	result := NewResult(written)
	compiled, err := Compiler(v).Compile(ctx, written)
	if unclear, ok := errors.AsType[*short.Error](err); ok {
		result.Query = written
		result.Findings = []finding.Finding{{Code: string(unclear.Code), Severity: finding.Error, Message: unclear.Message}}
	}
	if err != nil {
		return result, Rejected(err)
	}
	if compiled == nil {
		expanded, err := v.ExpandPivots(ctx, written)
		if err == nil {
			result.SQL = expanded
		}
		return result, err
	}
	result.SQL, result.Query, result.Reading, result.Compiled = compiled.SQL, compiled.Query, compiled.Reading, compiled
	result.Findings = append(result.Findings, compiled.Findings...)
	return result, nil
}

// respell carries into a short query the values that a repair respelt in its SQL.
func respell(query, before, after string) string {
	old, repaired := sqlast.Tokenize(before), sqlast.Tokenize(after)
	spellings := map[string]string{}
	for i := range min(len(old), len(repaired)) {
		if old[i].Text[0] == '\'' && repaired[i].Text[0] == '\'' && len(old) == len(repaired) {
			spellings[old[i].Text] = repaired[i].Text
		}
	}
	var edits []sqlast.Edit
	for _, token := range sqlast.Tokenize(query) {
		if spelt, known := spellings[token.Text]; known {
			edits = append(edits, sqlast.Edit{Span: token.Span, Text: spelt})
		}
	}
	return sqlast.Apply(query, edits...)
}
