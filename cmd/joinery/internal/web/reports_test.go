package web

import (
	"net/http"
	"path/filepath"
	"testing"

	"joinery/cmd/joinery/internal/shoptest"
)

func TestReportFilesAreGuarded(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	s.expect(http.StatusConflict, "stale", "/api/change-report", `{"name": "a", "version": "old", "action": "delete"}`)
	s.expect(http.StatusBadRequest, "cannot start with a dot", "/api/open-report", `{"name": "../joinery"}`)
	const text = `"text": "~~~sql\nSELECT missing\n~~~\n~~~sql\nSELECT COUNT(orders) * 10\n~~~"`
	s.expect(http.StatusOK, `"cells":[["6,000"]]`, "/api/figures", `{"block": 2, `+text+`}`)
	s.expect(http.StatusBadRequest, "no block 3", "/api/figures", `{"block": 3, `+text+`}`)

	among := newSite(t, s.options, Options{Reports: filepath.Join(s.options.Sources[0], "reports")})
	among.expect(http.StatusUnprocessableEntity, "among the sources", "/api/pin", `{"name": "a", "title": "T", "query": "SELECT 1"}`)
}
