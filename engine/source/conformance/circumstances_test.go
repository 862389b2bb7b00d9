package conformance

import (
	"slices"
	"strings"
	"testing"

	"joinery/engine"
)

func hasFinding(findings []engine.Finding, code string, severity engine.Severity) bool {
	return slices.ContainsFunc(findings, func(f engine.Finding) bool { return f.Code == code && f.Severity == severity })
}

func TestOnlyAnswersAboutZonedTimesNameTheZone(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openMoments(t, b, "Europe/Berlin", "")
		for sql, want := range map[string]bool{
			"SELECT * FROM moments": true, "SELECT count(*) FROM moments WHERE seen >= '2024-03-01'": true, "SELECT max(id) FROM moments": false,
		} {
			result, err := e.Query(t.Context(), engine.QueryRequest{SQL: sql})
			must(t, err)
			if hasFinding(result.Findings, "time_zone", engine.Note) != want {
				t.Errorf("%s draws %v", sql, result.Findings)
			}
		}
	})
}

func TestPostgresRowSecurityIsNamed(t *testing.T) {
	inSchema(t, "guarded", `CREATE TABLE plain AS SELECT generate_series(1, 4) AS n;
		CREATE TABLE sealed AS TABLE plain; ALTER TABLE sealed ENABLE ROW LEVEL SECURITY;
		CREATE TABLE halved AS TABLE plain; ALTER TABLE halved ENABLE ROW LEVEL SECURITY; CREATE POLICY low ON halved USING (n < 3);
		CREATE VIEW invoked WITH (security_invoker) AS TABLE halved; CREATE VIEW owned AS TABLE halved`)
	e := asRole(t, "guarded", "tenant")
	for table, want := range map[string]engine.Severity{
		"sealed": engine.Warning, "halved": engine.Note, "invoked": engine.Note, "owned": "", "plain": "",
	} {
		result, err := e.Query(t.Context(), engine.QueryRequest{SQL: "SELECT sum(n) FROM " + table})
		must(t, err)
		said := asJSON(result.Findings)
		isNamed := hasFinding(result.Findings, "row_security", want) || want == "" && !strings.Contains(said, "row_security")
		if !isNamed || strings.Contains(said, "a table is empty") {
			t.Errorf("%s draws %s", table, said)
		}
	}
}
