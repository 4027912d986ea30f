package importer

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	separators    = ",;\t|"
	headerWithin  = 20 // lines
	headerColumns = 2  // known ones, by which a header is told from a title
)

func readCSV(text string, columns []string) (table, error) {
	known := keysOf(columns)
	var line, offset int
	for candidate := range strings.Lines(text) {
		if line++; line > headerWithin {
			break
		}
		for _, separator := range separators {
			header, _ := newReader(candidate, separator).Read() // a line that does not parse is no header
			if len(slices.DeleteFunc(slices.Clone(header), func(c string) bool { return !known[columnKey(c)] })) < headerColumns {
				continue
			}
			f := table{Rows: readRecords(newReader(text[offset+len(candidate):], separator), header, line)}
			if strings.Trim(text[:offset], separators+" \n") != "" {
				f.HeaderLine = line
			}
			return f, nil
		}
		offset += len(candidate)
	}
	return table{}, fmt.Errorf("none of the first %d lines is a header: one must name the columns, such as petId,date,score", headerWithin)
}

func newReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// readRecords reads what follows the header, which is on line above.
func readRecords(r *csv.Reader, header []string, above int) (rows []tableRow) {
	blank := headerCells(header)
	for {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			rows = append(rows, tableRow{Line: above + bad.StartLine, Err: skipped(bad.Err, above+bad.StartLine, above+bad.Line)})
			continue
		}
		line, _ := r.FieldPos(0)
		switch {
		case isBlank(record), slices.Equal(record, header):
		case len(record) != len(header):
			rows = append(rows, tableRow{Line: above + line, Err: fmt.Errorf(
				"the row has %d cells and the header %d: quote any value that holds %q", len(record), len(header), r.Comma)})
		default:
			cells := slices.Clone(blank)
			for i := range cells {
				cells[i].Text = unwrap(record[i])
			}
			rows = append(rows, newRow(above+line, cells))
		}
	}
}

func headerCells(header []string) []tableCell {
	cells := make([]tableCell, len(header))
	for i, column := range header {
		if column = strings.TrimSpace(column); column == "" {
			column = fmt.Sprintf("(unnamed column %d)", i+1)
		}
		cells[i] = tableCell{Column: column, Key: columnKey(column)}
	}
	return cells
}

func isBlank(record []string) bool { return strings.TrimSpace(strings.Join(record, "")) == "" }

// skipped adds to cause how far the damage reaches, if beyond its first line.
func skipped(cause error, first, last int) error {
	if last > first {
		return fmt.Errorf("%w; all up to line %d is left out", cause, last)
	}
	return cause
}
