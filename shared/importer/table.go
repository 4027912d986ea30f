package importer

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"petlore/shared/language"
)

// The table files read JSON Lines, a JSON array or CSV as rows of text cells, and the dates and
// numbers in those cells. They know nothing of what the rows mean.

// tableRow is one record of a file.
type tableRow struct {
	Line  int // where it starts
	Cells []tableCell
	Err   error // why it could not be read; it then has no cells
}

// tableCell is one value. A list or an object is held as JSON, and null as "".
type tableCell struct {
	Column string // as the file spells it
	Key    string // Column as it is compared
	Text   string
}

// table is the content of a file.
type table struct {
	Rows       []tableRow
	HeaderLine int // of a CSV file whose header has text above it, else 0
}

// readTable returns the rows of a file. A CSV file's header is the first line that
// names two of the given columns. An error means that nothing could be read.
func readTable(name string, data []byte, columns []string) (table, error) {
	if at := notText(data); at >= 0 {
		return table{}, fmt.Errorf("line %d is not UTF-8 text: save the file as JSON or \"CSV UTF-8\", or name its encoding, as in --encoding gbk", 1+bytes.Count(data[:at], []byte("\n")))
	}
	// Files that were joined end to end have a byte-order mark at each seam.
	text := strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(string(data))
	start := strings.TrimSpace(text)
	switch ext := strings.ToLower(filepath.Ext(name)); {
	case start == "":
		return table{}, errors.New("the file is empty")
	case slices.Contains([]string{".json", ".jsonl", ".ndjson"}, ext),
		ext != ".csv" && ext != ".tsv" && (start[0] == '{' || start[0] == '['):
		return table{Rows: readJSON(text)}, nil
	}
	return readCSV(text, columns)
}

// notText returns the offset of the first byte that is no part of UTF-8 text, or -1.
// A decoder leaves U+FFFD for what it could not read, so that counts too.
func notText(data []byte) int {
	return bytes.IndexFunc(data, func(r rune) bool { return r == 0 || r == utf8.RuneError })
}

// columnKey returns a column's name as it is compared, so that petId, pet_id and
// "Pet ID" are one. A leading underscore counts, as _id is not id.
func columnKey(column string) string {
	column = language.Fold(strings.TrimSpace(column))
	key := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return r
	}, column)
	if strings.HasPrefix(column, "_") {
		return "_" + key
	}
	return key
}

// Get returns the text of the first of these columns that has any.
func (r tableRow) Get(columns ...string) string {
	for _, column := range columns {
		key := columnKey(column)
		for _, c := range r.Cells {
			if c.Key == key && c.Text != "" {
				return c.Text
			}
		}
	}
	return ""
}

// newRow returns the row of these cells, unless a column has two values.
func newRow(line int, cells []tableCell) tableRow {
	seen := make(map[string]string, len(cells))
	for _, c := range cells {
		if earlier := seen[c.Key]; earlier == "" {
			seen[c.Key] = c.Text
		} else if c.Text != "" && c.Text != earlier {
			return tableRow{Line: line, Err: fmt.Errorf("column %.40q appears twice, with different values", c.Column)}
		}
	}
	return tableRow{Line: line, Cells: cells}
}
