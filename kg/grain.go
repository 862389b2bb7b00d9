package kg

// Role is what a column is good for in a query.
type Role string

// The roles. A column that has none, such as free text, can still be named.
const (
	// Measure is a number that can be added or averaged.
	Measure Role = "measure"
	// Group has few enough values to split a total by.
	Group Role = "group"
	// Name is all or part of what people call a row.
	Name Role = "label"
	// Identifier is a key, or a code that is only looked up.
	Identifier Role = "identifier"
	// Time is a date or a moment, however it is stored.
	Time Role = "time"
)

// Grain says what a table's rows stand for, beyond what its key says.
type Grain struct {
	// Label are the columns by which people know a row: one, or a first and a last name.
	Label []string `json:"label,omitempty"`
	// Date is the column that says when a row happened. It is a date or a moment, a column
	// whose Form says that it holds one, or a foreign key to a calendar table. A table
	// that has none takes its Header's, or else its nearest parent's.
	Date string `json:"date,omitempty"`
	// Header is the parent table whose lines the rows are, as orders is for order_items.
	Header string `json:"header,omitempty"`
	// Calendar says that the table has one row for each day, which Date gives.
	Calendar bool `json:"calendar,omitempty"`
	// Things are repeated over several rows of a flat export, finest first.
	Things []Thing `json:"things,omitempty"`
	// Balances are the measures that hold at Date, in a table of snapshots. They are never added over time.
	Balances []string `json:"balances,omitempty"`
	// History is set if the rows are versions of a thing.
	History *History `json:"history,omitempty"`
}

// Thing is something coarser than the rows of a flat table, such as the order of an order line.
type Thing struct {
	// Name is a plural that COUNT takes, such as "orders". No other table has it. If the
	// thing's own table does, as a sheet of order lines called Orders, COUNT means the thing.
	Name string   `json:"name"`
	Key  []string `json:"key"`
	// Label are those of Columns by which people know the thing.
	Label []string `json:"label,omitempty"`
	// Columns have one value for each Key. A column is listed under the coarsest thing that it belongs to.
	Columns []string `json:"columns,omitempty"`
	// Sparse are those of Columns that are filled on only one of a thing's rows, and NULL on the others.
	Sparse []string `json:"sparse,omitempty"`
}

// History says how the versions of a thing are told apart.
type History struct {
	// Key identifies the thing, whatever its version.
	Key []string `json:"key"`
	// From and To bound the time when a version held. To is NULL, or far off, for the latest.
	From string `json:"from"`
	To   string `json:"to,omitempty"`
	// ToInclusive says that To is a version's last day, and not the first of the next.
	ToInclusive bool `json:"to_inclusive,omitempty"`
}
