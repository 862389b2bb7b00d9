// Command plainduck is DuckDB and nothing else, for the benchmark to stand joinery beside.
// It runs each line of its input as SQL, reads all the rows, and prints how many there were.
package main

import (
	"bufio"
	"database/sql"
	"fmt"
	"log"
	"os"

	_ "github.com/duckdb/duckdb-go/v2"
)

func main() {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	if err != nil {
		log.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	for input := bufio.NewReader(os.Stdin); ; {
		statement, err := input.ReadString('\n')
		if err != nil {
			return
		}
		count, err := countRows(db, statement)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(count)
	}
}

func countRows(db *sql.DB, statement string) (count int, err error) {
	rows, err := db.Query(statement)
	if err != nil {
		return 0, err
	}
	for rows.Next() {
		count++
	}
	return count, rows.Err()
}
