package fit_test

import (
	"testing"

	"joinery/engine/internal/rule"
	"joinery/engine/internal/ruletest"
)

func TestRules(t *testing.T) { ruletest.Run(t, rule.ReadsQuestion) }
