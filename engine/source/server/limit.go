package server

import (
	"fmt"

	"joinery/engine/source"
)

// Limit is the clause that has the server cut a result, one row past the last that is wanted.
func Limit(request source.Request) string {
	switch {
	case request.ColumnsOnly:
		return " LIMIT 0"
	case request.MaxRows > 0:
		return fmt.Sprintf(" LIMIT %d", request.MaxRows+1)
	}
	return ""
}

// Subquery is the confined query inside another, where it can only be a SELECT, with the request's limit.
func (s *Statement) Subquery(request source.Request) string {
	return "SELECT * FROM (" + s.SQL() + ") AS q" + Limit(request)
}

// Cut drops the row that Limit let through to show that there are more.
func Cut(rows *source.Rows, request source.Request) *source.Rows {
	if request.MaxRows > 0 && len(rows.Rows) > request.MaxRows {
		rows.Rows, rows.Truncated = rows.Rows[:request.MaxRows], true
	}
	return rows
}
