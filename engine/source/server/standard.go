package server

// These edits make an engine give what standard SQL gives. They apply to a statement
// that has been walked, and only add fixed text, so they cannot bring in a table.

// DivideAsFloats makes every division keep its fraction. The added factor binds as tightly as the division itself.
func (s *Statement) DivideAsFloats() {
	for i, t := range s.tokens {
		if t.is("/") {
			s.tokens[i].text = " * 1e0 /"
		}
	}
}

// WrapFirstArgument passes the first argument of the functions through another function, in calls with at most so many arguments.
func (s *Statement) WrapFirstArgument(functions Words, maxArguments int, wrapper string) {
	for i := range s.tokens {
		if !s.isCallOf(i, functions) {
			continue
		}
		if ends := s.argumentEnds(i + 1); len(ends) <= maxArguments {
			s.tokens[i+1].text += wrapper + "("
			s.tokens[ends[0]].text = ")" + s.tokens[ends[0]].text
		}
	}
}

// RespectNulls keeps window functions from skipping NULLs, unless the SQL itself says what to do with them.
func (s *Statement) RespectNulls(functions Words) {
	for i := range s.tokens {
		if !s.isCallOf(i, functions) {
			continue
		}
		if closing := s.at(i + 1).closing; s.at(closing + 1).is("OVER") {
			s.tokens[closing].text += " RESPECT NULLS "
		}
	}
}

func (s *Statement) isCallOf(i int, functions Words) bool {
	return s.at(i).in(functions) && s.at(i+1).is("(") && !s.at(i-1).is("AS")
}

// argumentEnds lists the comma or bracket that ends each argument after an opening bracket.
func (s *Statement) argumentEnds(opening int) []int {
	var ends []int
	closing := s.at(opening).closing
	for i := opening + 1; i < closing; i = max(i, s.at(i).closing) + 1 {
		if s.at(i).is(",") {
			ends = append(ends, i)
		}
	}
	return append(ends, closing)
}
