//go:build browser

package web

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"joinery/cmd/joinery/internal/shoptest"
)

func (s *site) reportPath(name string) string {
	return filepath.Join(filepath.Dir(s.options.Config), "joinery-reports", name+".md")
}

func (s *site) reportText(name string) string {
	text, _ := os.ReadFile(s.reportPath(name))
	return string(text)
}

func (s *site) writeReport(name, text string) {
	shoptest.Must(s, os.MkdirAll(filepath.Dir(s.reportPath(name)), 0o700))
	shoptest.Must(s, os.WriteFile(s.reportPath(name), []byte(text), 0o600))
}

// finishPinning confirms the open dialog, and checks what it says became of the answer.
func (b *tab) finishPinning(remark string) {
	b.Helper()
	b.pressOn(".pinning button.primary", "Pin")
	b.see(".pinning [role=status]", remark)
	b.pressOn(".pinning button", "Done")
}

func TestPagePinsArrangesRerunsAndDownloads(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click(".cause .pin")
	b.fill(".pinning [name=report]", "../Month end"+kb.Enter)
	b.see(".pinning .notice.error", "cannot start with a dot")
	b.fill(".pinning [name=report]", "Month end")
	b.finishPinning("follows the report's period, which is March 2025")
	b.pressOn(".starters button", "Top customers")
	b.click(".entry .pin")
	b.finishPinning("follows the report's period")
	b.ask("total revenue")
	b.click(".entry:last-child:not(:first-child) .pin")
	b.finishPinning("It has no period")

	b.click("nav a[href='#/reports']")
	b.click(".report-list a")
	b.see(".section h2", "What moved revenue in March 2025|Top customers by revenue in March 2025|Total revenue")
	b.see(".current tbody tr:first-child td", b.bestCustomerIn("2025-03"))
	b.click(".section:nth-child(3) .move-up")
	b.see(".section h2", "Top customers by revenue in March 2025|What moved")
	b.click(".section:nth-child(2) .reword")
	b.fill(".wording input", "Best <b> of {period}")
	b.fill(".wording [name=above]", "They *matter*. <img src=x>")
	b.do(chromedp.Reload())
	b.click(".wording .primary")
	b.see(".prose em", "matter")
	b.click(".section:nth-child(3) .remove")
	b.see(".section h2", "of March 2025|Total revenue")
	b.pressOn("button", "Undo")
	b.see(".section h2", "of March 2025|What moved revenue in March 2025|Total revenue")

	b.fill(".report-bar .period-field input", "2024-06"+kb.Enter)
	b.see(".section h2", "Best <b> of June 2024|What moved revenue in June 2024")
	best := b.bestCustomerIn("2024-06")
	b.see(".current tbody tr:first-child td", best)
	b.see(".current .sentences", "from "+b.revenueIn("2024-05")+" to "+b.revenueIn("2024-06"))
	b.see(".section:nth-child(4) .current", "does not use the report's period, June 2024")
	if images := evaluate[int](b, "document.querySelectorAll('main img').length"); images > 0 {
		t.Errorf("the text made %d images", images)
	}

	name, amount, _ := strings.Cut(best, "|")
	b.pressOn(".report-bar button", "Web page")
	b.downloaded("Month end, June 2024.html", fmt.Sprintf(`<td>%s</td><td class="number">%s</td>`, name, amount))
	b.pressOn(".report-bar button", "Markdown")
	b.downloaded("Month end, June 2024.md", fmt.Sprintf("| %s | %s |", name, amount))
	b.pressOn(".report-bar button", "Excel")
	b.await("the workbook", name+" "+amount, func() string { return workbookText(filepath.Join(b.downloads, "Month end, June 2024.xlsx")) })
	b.await("the report's file", "period: 2024-06\n---\n# Month end\n", func() string { return b.reportText("Month end") })
}

func workbookText(path string) (text string) {
	book, err := excelize.OpenFile(path)
	if err != nil {
		return ""
	}
	defer func() { _ = book.Close() }()
	for _, sheet := range book.GetSheetList() {
		rows, _ := book.GetRows(sheet)
		text += fmt.Sprint(rows)
	}
	return text
}

func TestPageKeepsADoubtInTheReport(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying("SELECT COUNT(orders)")))
	b.ask("How many orders did customers in Germany place over all?")
	b.see(".entry .status", "Doubtful")
	b.click(".entry .pin")
	b.see(".pinning", "This answer is doubtful")
	b.finishPinning("It has no period")
	b.visit("#/reports/My%20report")
	b.see(".current .figures dd", "600")
	b.see(".current .notice.warning", "Germany")
	b.pressOn(".report-bar button", "Web page")
	b.downloaded("My report.html", "Some figures are doubtful")
	b.see(".report-bar", "has doubtful figures")
	b.click(".vouch")
	b.await("the report's file", "```sql\nSELECT COUNT(orders)\n", func() string { return b.reportText("My report") })
}

func TestPageKeepsWhatWasWrittenByHand(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	const (
		head   = "---\n# ask Finance\nperiod: 2024-06\n---\n#   Mine\n\n"
		first  = "## Sold\n<!-- keep -->\n~~~sql\nselect  revenue where {period}\n~~~\n\n"
		second = "## Broken\n\n```sql\nSELECT missing\n```\n\n"
	)
	s.writeReport("mine", head+first+second)
	b := openTab(t, s)
	b.visit("#/reports/mine")
	b.see(".current dd", b.revenueIn("2024-06"))
	b.see(".section .notice.error", "missing")
	b.click(".section .move-down")
	b.await("the file", head+second+first, func() string { return s.reportText("mine") })

	b.click(".edit-source")
	b.fill(".source textarea", "# Typed in a stale tab")
	s.writeReport("mine", "# Newer\n")
	b.click(".source .primary")
	b.see(".report-bar .notice", "your change was not saved")
	b.see(".source pre", "# Newer")
	if text := s.reportText("mine"); text != "# Newer\n" {
		t.Errorf("a stale tab wrote %q", text)
	}
	b.pressOn(".source button", "Replace it")
	b.see(".opening h1", "Typed in a stale tab")

	b.click(".delete")
	b.click(".confirm")
	b.see(".reports", "is deleted")
	s.expect(http.StatusOK, `"reports":[]`, "/api/reports", "")
	b.pressOn("button", "Undo")
	b.see(".opening h1", "Typed in a stale tab")
}

func TestPageRecallsWordsWrittenForAnotherPeriod(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	s.writeReport("r", "---\nperiod: 2024-06\n---\n# R\n\n## Shops in {period}\n\nOne was shut.\n")
	b := openTab(t, s)
	b.visit("#/reports/r")
	step := func(way, month string) {
		b.pressOn(".report-bar [aria-label='The period "+way+"']", "")
		b.see(".section h2", "Shops in "+month)
	}
	const isQuiet = "!document.querySelector('.own-words')"
	step("after", "July 2024")
	b.do(chromedp.Reload())
	b.see(".own-words li", "Under Shops in July 2024, written for June 2024: “One was shut.”")
	step("before", "June 2024")
	b.until(isQuiet)
	step("before", "May 2024")
	b.pressOn(".own-words button", "They still hold")
	b.until(isQuiet)
}
