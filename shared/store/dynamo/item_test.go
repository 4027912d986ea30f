package dynamo

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"petlore/shared/store/table"
)

const sampleFact = `{"id":"f3k9x0a1b2c3d4e5","category":"health","text":"对鸡肉过敏，吃了会起疹子并且一直抓耳朵","confidence":95,` +
	`"importance":5,"cues":["过敏","鸡肉"],"value":{"kg":4.25},"date":"2026-12-01","pending":false,"until":null}`

func TestItemsAreNativeAttributes(t *testing.T) {
	attrs, err := encodeItem(table.Item{Key: table.Key{Partition: "p", Sort: "s"}, Version: "v", Data: []byte(`{"n":7}`)})
	got, _ := appendMap(nil, attrs)
	if want := `{"data":{"n":7},"fmt":1,"pk":"p","rev":"v","sk":"s"}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	attrs[attrFormat] = number(table.Format + 1)
	if _, err := decodeItem(table.Jobs, attrs); !errors.Is(err, table.ErrNewerFormat) {
		t.Errorf("a newer item: got %v", err)
	}
}

func FuzzData(f *testing.F) {
	f.Add([]byte(sampleFact))
	f.Add([]byte(`{"a":[[],{},"\u0000\"\ud83d",-1e-7,12345678901234567890123]}`))
	parse := func(data []byte) (v any) {
		dec := json.NewDecoder(bytes.NewReader(data))
		dec.UseNumber()
		if err := dec.Decode(&v); err != nil {
			return err
		}
		return v
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if !json.Valid(data) {
			t.Skip()
		}
		attrs, err := encodeItem(table.Item{Data: data})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := decodeItem(table.Jobs, attrs); err != nil || !reflect.DeepEqual(parse(got.Data), parse(data)) {
			t.Errorf("%s came back as %s, %v", data, got.Data, err)
		}
	})
}

func BenchmarkDecodeItem(b *testing.B) {
	attrs, _ := encodeItem(table.Item{Data: []byte(sampleFact)})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := decodeItem(table.Memories, attrs); err != nil {
			b.Fatal(err)
		}
	}
}
