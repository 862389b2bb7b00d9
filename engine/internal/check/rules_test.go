package check_test

import (
	"testing"

	"joinery/engine/internal/rule"
	"joinery/engine/internal/ruletest"
)

func TestRules(t *testing.T) { ruletest.Run(t, rule.ProvedByData) }
