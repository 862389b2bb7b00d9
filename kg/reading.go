package kg

// FileSettings say how to read files whose contents leave it open. What is left out is worked out from the contents.
type FileSettings struct {
	// Match is a glob for the end of a file's path, such as "sales_*.csv" or "2024/*.csv".
	Match string `yaml:"match"`
	// Sheet narrows the entry to one sheet of a workbook.
	Sheet     string `yaml:"sheet"`
	Encoding  string `yaml:"encoding"`
	Separator string `yaml:"separator"`
	// Decimal is the decimal mark, "." or ",".
	Decimal string `yaml:"decimal"`
	// Dates is the order of a date's parts: dmy, mdy or ymd.
	Dates string `yaml:"dates"`
	// HeaderRow is the line of the column names, from 1, or 0 if there are none.
	HeaderRow *int `yaml:"header_row"`
	// FooterRows is how many of the last rows are not data.
	FooterRows *int `yaml:"footer_rows"`
	// Nulls are the spellings of a missing value, in place of the usual ones.
	Nulls []string `yaml:"nulls"`
	// Text lists the columns to keep exactly as written.
	Text []string `yaml:"text"`
	// Stack makes the matching files one table, or keeps them apart.
	Stack *bool `yaml:"stack"`
	// Latest makes the matching files one table, which takes the rows of each value of these columns from the latest file that has it.
	Latest []string `yaml:"latest"`
	// Totals sets aside every row that may be a total if true, and keeps every row if false.
	Totals *bool `yaml:"totals"`
	// YearsFrom is the first of the hundred years that two-digit years stand for.
	YearsFrom int `yaml:"years_from"`
}
