package reading

import (
	"errors"
	"strings"
	"testing"
)

const (
	vomited = `{"quote":"它吐了","subject":"pet","category":"health","content":"吐了","confidence":90}`
	thunder = `{"quote":"它怕打雷","subject":"pet","category":"behavior","content":"怕打雷","confidence":90}`
)

func TestReadFindsTheEntries(t *testing.T) {
	const one, both = "health 吐了", "health 吐了; behavior 怕打雷"
	for _, tt := range []struct{ name, reply, want string }{
		{"plain", `{"facts":[` + vomited + `,` + thunder + `]}`, both},
		{"fenced in prose", "Sure {here}:\n```json\n{\"facts\": [" + vomited + "]}\n```\nDone.", one},
		{"after thinking", "<think>" + thunder + "</think>" + `{"facts":[` + vomited + `]}`, one},
		{"a bare array", `[` + vomited + `]`, one},
		{"said twice", `[` + vomited + vomited + `]`, one},
		{"loosely written", `{facts:[{quote:'它吐了',subject:'pet',category:'health',content:'吐了',confidence:90,},]}`, one},
		{"a number as a string", strings.Replace(vomited, "90", `"90%"`, 1), one},
		{"a probability", strings.Replace(vomited, "90", `0.95`, 1), one},
		{"a low probability", strings.Replace(vomited, "90", `0.59`, 1), ""},
		{"odd optional fields", strings.Replace(vomited, "90", `90,"target":null,"cues":"呕吐,反胃","date":[1]`, 1), one},
		{"one bad entry", `[{"quote":7,"content":[]},` + vomited + `]`, one},
		{"one unclosed string", `[{"quote":"它,"content":"x"},` + vomited + `]`, one},
		{"cut off", `{"facts":[` + vomited + `,` + strings.TrimSuffix(thunder, "}"), one},
		{"nothing to keep", `{"facts": []}`, ""},
		{"nothing, fenced", "```json\n[]\n```", ""},
	} {
		if r, err := chat("它吐了|它怕打雷").Read(tt.reply); err != nil || describeAll(r) != tt.want {
			t.Errorf("%s: got %q, %v; want %q", tt.name, describeAll(r), err, tt.want)
		}
	}
}

func TestReadFailsOnNothingReadable(t *testing.T) {
	for _, reply := range []string{"", "I cannot help with that.", "{}", `{"facts":[`, `{"facts":[{"quote":"它吐了","content":"吐`, "<think>" + vomited, `[{"quote":"","content":""}]`} {
		if _, err := chat("它吐了").Read(reply); !errors.Is(err, errUnreadable) {
			t.Errorf("%q: got %v", reply, err)
		}
	}
}

func TestReadAddsWhatMustNotBeMissed(t *testing.T) {
	allergy := func(quote, content, confidence string) string {
		return `[{"quote":"` + quote + `","subject":"pet","category":"health","content":"` + content + `","confidence":` + confidence + `}]`
	}
	for _, tt := range []struct{ name, script, reply, want string }{
		{"a missed allergy", "它怕打雷|它对鸡肉过敏", `[]`, "health/allergy 对鸡肉过敏"},
		{"not twice", "它对鸡肉过敏", allergy("它对鸡肉过敏", "鸡肉过敏", "95"), "health/allergy 鸡肉过敏"},
		{"not split again", "它对鸡肉和虾过敏", allergy("对鸡肉和虾过敏", "对鸡肉和虾过敏", "95"), "health/allergy 对鸡肉和虾过敏"},
		{"the second allergen", "它对鸡肉和牛肉过敏", allergy("对鸡肉和牛肉过敏", "对鸡肉过敏", "95"), "health/allergy 对鸡肉过敏; health/allergy 对牛肉过敏"},
		{"the model's doubt stands", "它对鸡肉过敏", allergy("对鸡肉过敏", "对鸡肉过敏", "59"), ""},
		{"a missed answer", "A:它绝育了吗？|嗯|它怕打雷", `[` + thunder + `]`, "health/spayed 已绝育; behavior 怕打雷"},
		{"an answer turned round", "A:它绝育了吗？|嗯", allergy("嗯", "未绝育", "95"), "health/spayed 已绝育"},
		{"an answer once", "A:它绝育了吗？|嗯", allergy("嗯", "做过绝育", "95"), "health/spayed 已绝育"},
	} {
		if r, err := chat(tt.script).Read(tt.reply); err != nil || describeAll(r) != tt.want {
			t.Errorf("%s: got %q, %v; want %q", tt.name, describeAll(r), err, tt.want)
		}
	}
}

func TestReadSaysWhyItSkips(t *testing.T) {
	r, err := chat("可能它吐了").Read(vomited)
	if want := (Skip{"吐了", errHedge.Error()}); err != nil || len(r.Skipped) != 1 || r.Skipped[0] != want {
		t.Errorf("got %+v, %v; want %+v", r, err, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"facts":[` + vomited + `,` + thunder)
	f.Add(`<think></think>[{quote:'它怕打雷',category:'state',content:'he',confidence:1e9,action:'update',target:'m1'}]`)
	p := chat("K:怕打雷|它吐了，可能是肠胃炎|A:它有过敏吗？|有|它怕打雷. I'm a nurse")
	f.Fuzz(func(t *testing.T, reply string) {
		r, _ := p.Read(reply)
		for _, found := range r.Findings {
			if !sound(p, found) {
				t.Errorf("%q gives %+v", reply, found)
			}
		}
	})
}
