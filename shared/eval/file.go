package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"petlore/shared/language"
)

var errNoCases = errors.New("the file holds no cases")

// line is a case of a JSON Lines file.
type line[C any] struct {
	number int
	value  C
}

// readLines reads and checks every case of a JSON Lines file, so that a bad one
// is found before any model call is paid for.
func readLines[C interface{ check() error }](file io.Reader) ([]line[C], error) {
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	var lines []line[C]
	for i, row := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(row)) == 0 {
			continue
		}
		l := line[C]{number: i + 1}
		if err := decode(row, l.number, &l.value); err != nil {
			return nil, err
		}
		if err := l.value.check(); err != nil {
			return nil, atLine(l.number, err)
		}
		lines = append(lines, l)
	}
	return lines, nil
}

func readText(file io.Reader) ([]byte, error) {
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if i := bytes.IndexRune(text, utf8.RuneError); !utf8.Valid(text) {
		return nil, atLine(1+breaksBefore(text, i), errors.New("the text is not UTF-8; save the file as UTF-8"))
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errNoCases
	}
	return text, nil
}

// decode reads a JSON object whose text begins on line first of its file.
func decode(text []byte, first int, into any) error {
	err := json.Unmarshal(text, into)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return atLine(first+breaksBefore(text, int(e.Offset)-1), fmt.Errorf("not one JSON object: %w", e))
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return atLine(first+breaksBefore(text, int(e.Offset)-1), fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.ToLower(e.Field), "the whole"), e.Value))
	}
	return err
}

func breaksBefore(text []byte, offset int) int {
	return bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n"))
}

func atLine(number int, err error) error { return fmt.Errorf("line %d: %w", number, err) }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// checkSpecies allows none, which stands for an animal of unknown kind.
func checkSpecies(species string) error {
	if species != "" && !slices.Contains(language.Species(), species) {
		return fmt.Errorf("species %.40q is not cat, dog, rabbit, bird or other", species)
	}
	return nil
}
