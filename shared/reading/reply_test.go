package reading

import (
	"errors"
	"strings"
	"testing"
)

func TestEntriesAreFoundInAnyReply(t *testing.T) {
	const said, one, both = "它吐了|它怕打雷", "cat 吐了", "cat 吐了; cat 怕打雷"
	vomited, thunder := entry("它吐了", "吐了"), entry("它怕打雷", "怕打雷")
	testReads(t, []readCase{
		{"plain", said, `{"facts":[` + vomited + `,` + thunder + `]}`, both},
		{"fenced in prose", said, "Sure {here}:\n```json\n{\"facts\": [" + vomited + "]}\n```\nDone.", one},
		{"after thinking", said, "<think>" + thunder + "</think>" + `{"facts":[` + vomited + `]}`, one},
		{"in prose", said, `好的，结果如下：{"facts":[` + vomited + `]} 希望有帮助`, one},
		{"after thinking of none", said, `<think>{"facts":[]}?</think>{"facts":[` + vomited + `]}`, one},
		{"a trailing comma", said, `{"facts":[` + vomited + `,]}`, one},
		{"unclosed", said, `{"facts":[` + vomited, one},
		{"said twice", said, `[` + vomited + vomited + `]`, one},
		{"loosely written", said, `{facts:[{quote:'它吐了',subject:'pet',category:'health',content:'吐了',confidence:90,},]}`, one},
		{"the value first", said, `{"facts":[{"value":{"name":"x"},` + vomited[1:] + `]}`, one},
		{"a brace in a quote", `它吐了{'quote':1}`, entry(`它吐了{'quote':1}`, "吐了"), one},
		{"a number as a string", said, entry("它吐了", "吐了", `"confidence":"90%"`), one},
		{"a probability", said, entry("它吐了", "吐了", `"confidence":0.95`), one},
		{"a made-up category", said, entry("它吐了", "吐了", `"category":"Medical_History"`), one},
		{"odd optional fields", said, entry("它吐了", "吐了", `"target":null,"cues":"呕吐,反胃","date":[1],"value":"x","slot":"y"`), one},
		{"one bad entry", said, `[{"quote":7,"content":[]},` + vomited + `]`, one},
		{"cut off", said, `{"facts":[` + vomited + `,` + strings.TrimSuffix(thunder, "}"), one},
		{"nothing to keep", said, `{"facts": []}`, ""},
		{"nothing, fenced", said, "```json\n[]\n```", ""},
	})
}

func TestNothingReadableIsAnError(t *testing.T) {
	for _, reply := range []string{"", "I cannot help with that.", "{}", `{"facts":[`, `{"facts":[{"quote":"它吐了","content":"吐`, `[{"quote":"","content":""}]`} {
		if _, err := Ask(chat("它吐了"), replying(reply)); !errors.Is(err, ErrUnreadable) {
			t.Errorf("%q: got %v", reply, err)
		}
	}
}

func FuzzByModel(f *testing.F) {
	f.Add(`{"facts":[` + entry("它吐了", "吐了", `"slot":"weight","value":{"kg":1e308}`))
	f.Add(`<think></think>[{quote:'怕打雷',category:'state',content:'he',confidence:1e9,action:'update',target:'m1'}]`)
	f.Add(`{"actions":[{"do":"mark","quote":"它吐了","pet":"Rex","target":"m2","times":[1],"due":"8:00"}]}`)
	p := chat("它吐了，可能是肠胃炎|它怕打雷. I'm a nurse")
	f.Fuzz(func(t *testing.T, reply string) {
		r, _ := Ask(p, replying(reply))
		for _, found := range r.Findings {
			c := found.Claim
			if _, err := c.Slot.Fit(c.Value); err != nil || !holds(p.Messages[found.Message].Text, c.Quote) {
				t.Errorf("%q gives %+v", reply, found)
			}
		}
	})
}
