package spark

import (
	"strings"
	"testing"
)

func TestAPlanMayReadOnlyBeneathTheMark(t *testing.T) {
	const plans = `== Parsed Logical Plan ==
'Project [*]

== Analyzed Logical Plan ==
a: int
Join Cross
:- SubqueryAlias mark
:  +- View (t, [a#1])
:     +- Relation spark_catalog.default.t[a#1] parquet
+- SubqueryAlias other
   +- OneRowRelation

== Optimized Logical Plan ==
Relation spark_catalog.default.t[a#1] parquet`
	if err := vetPlan(plans, "mark"); err != nil {
		t.Error(err)
	}
	for from, to := range map[string]string{
		"OneRowRelation": "Relation vault", "Join Cross": "ScriptTransformation", "Alias mark": "Alias t",
		"Analyzed": "Resolved", "Optimized": "Final",
	} {
		if vetPlan(strings.Replace(plans, from, to, 1), "mark") == nil {
			t.Errorf("a plan with %s passed", to)
		}
	}
}

func TestATokenLeavesThisMachineOnlyEncrypted(t *testing.T) {
	t.Setenv("SPARK_CONNECT_AUTHENTICATE_TOKEN", "")
	for url, encrypted := range map[string]bool{
		"sc://spark.invalid/;token=x;use_ssl=false": true, "sc://127.0.0.1/;token=x": false, "sc://spark.invalid": false,
	} {
		if s, err := New(url); err != nil || s.options.TLS != encrypted {
			t.Errorf("%s: %+v, %v", url, s, err)
		}
	}
}
