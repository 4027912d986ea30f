package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// wrappers are the keys of Extended JSON's typed values.
var wrappers = []string{"$date", "$oid", "$numberLong", "$numberInt", "$numberDouble", "$numberDecimal"}

// readJSON reads objects that stand one after another or in an array, however
// they are laid out. After a broken one it goes on at the next line that opens an
// object with the same indent.
func readJSON(text string) (rows []tableRow) {
	line, open := 1, 0
	for at := 0; at < len(text); {
		size := 1
		switch c := text[at]; {
		case c == '[':
			open++
		case c == ']' && open > 0:
			open--
		case !strings.ContainsRune(", \t\n", rune(c)):
			var row tableRow
			if row, size = readObject(text, at, line); row.Err != nil && at+size == len(text) {
				open = 0 // the row says that the rest is lost
			}
			rows = append(rows, row)
		}
		line += strings.Count(text[at:at+size], "\n")
		at += size
	}
	if open > 0 {
		rows = append(rows, tableRow{Line: line, Err: errors.New("the array is never closed: the file may have been cut short")})
	}
	return rows
}

// readObject returns the row that starts at an offset, and its size.
func readObject(text string, at, line int) (tableRow, int) {
	var raw json.RawMessage
	err := json.NewDecoder(strings.NewReader(text[at:])).Decode(&raw)
	if err == nil {
		return objectRow(line, string(raw)), len(raw)
	}
	before := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	lost, _, _ := strings.Cut(text[at:], "\n"+indent+"{")
	last := line + strings.Count(strings.TrimSpace(lost), "\n")
	if strings.Contains(before, "[") && last == line {
		err = fmt.Errorf("%w; the rest of the line is left out", err)
	}
	return tableRow{Line: line, Err: skipped(fmt.Errorf("not valid JSON: %w", err), line, last)}, len(lost)
}

// objectRow reads the text of a JSON object as a row.
func objectRow(line int, text string) tableRow {
	dec := json.NewDecoder(strings.NewReader(text))
	if open, _ := dec.Token(); open != json.Delim('{') || !json.Valid([]byte(text)) {
		return tableRow{Line: line, Err: errors.New("not a JSON object")}
	}
	var cells []tableCell
	for dec.More() {
		var value json.RawMessage
		name, _ := dec.Token() // the text is valid
		_ = dec.Decode(&value)
		column, _ := name.(string)
		cells = append(cells, tableCell{column, columnKey(column), textOf(value)})
	}
	return newRow(line, cells)
}

// listItems returns the items of a cell that holds a JSON array, and any other cell
// as its only item.
func listItems(text string) ([]string, error) {
	if text == "" {
		return nil, nil
	}
	if !opensJSON(text, "[") {
		return []string{text}, nil
	}
	var values []json.RawMessage
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		return nil, fmt.Errorf("not a valid JSON list: %w", err)
	}
	items := make([]string, len(values))
	for i, v := range values {
		items[i] = textOf(v)
	}
	return items, nil
}

// isNested reports whether a cell holds a list or an object, sound or broken,
// rather than words such as "[急] 呕吐".
func isNested(text string) bool { return opensJSON(text, "[") || opensJSON(text, "{") }

func opensJSON(text, bracket string) bool {
	rest, ok := strings.CutPrefix(text, bracket)
	rest = strings.TrimSpace(rest)
	return ok && (strings.IndexAny(rest, `"'{[`) == 0 || strings.HasPrefix(rest, "object Object") || json.Valid([]byte(text)))
}

func textOf(value json.RawMessage) string {
	var s string
	if json.Unmarshal(value, &s) != nil { // null leaves it empty
		s = string(value)
	}
	return unwrap(s)
}

// unwrap trims a cell, and returns what a value such as {"$date": …} holds.
func unwrap(text string) string {
	const longest = 200 // bytes; also bounds the nesting
	text = strings.TrimSpace(text)
	var fields map[string]json.RawMessage
	if len(text) > longest || !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &fields) != nil || len(fields) != 1 {
		return text
	}
	for name, value := range fields {
		if slices.Contains(wrappers, name) {
			return textOf(value)
		}
	}
	return text
}
