package table

import (
	"encoding/json"
	"testing"
)

func TestDataSize(t *testing.T) {
	for data, want := range map[string]int{
		`{}`:                3,
		` { "a" : "猫" } `:   3 + 1 + 3 + 1, //nolint:gocritic // the spaces are the case
		`{"a":"\u732b"}`:    3 + 1 + 3 + 1,
		`{"a":[true,null]}`: 3 + 1 + (3 + 2 + 2) + 1,
	} {
		if got, err := checkData([]byte(data)); got != want || err != nil {
			t.Errorf("%s: got %d, %v; want %d", data, got, err, want)
		}
	}
}

func FuzzCheckData(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":null}]}`, `{"":1}`, `[]`, `null`, ` `, `{}{}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var object map[string]json.RawMessage
		if _, err := checkData(data); err == nil && (json.Unmarshal(data, &object) != nil || object == nil) {
			t.Errorf("accepted %q", data)
		}
	})
}
