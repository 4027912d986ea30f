package reading

import (
	"errors"
	"slices"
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
		if _, err := ByModel(chat("它吐了"), reply); !errors.Is(err, errUnreadable) {
			t.Errorf("%q: got %v", reply, err)
		}
	}
}

func TestRemindersAreCheckedForQuoteAndPet(t *testing.T) {
	r, err := ByModel(chat("每天8点提醒我给Rex喂药"), `{"facts":[],"reminders":[
		{"everyDays":1,"pet":"Rex","quote":"每天8点提醒我","text":"喂药","times":["08:00"]},
		{"quote":"提醒我复查","text":"复查"}]}`)
	if err != nil || len(r.Reminders) != 1 || len(r.Skipped) != 1 {
		t.Fatalf("got %+v, %v", r, err)
	}
	if got := r.Reminders[0]; got.PetID != "dog" || got.Text != "喂药" || got.EveryDays != 1 || !slices.Equal(got.Times, []string{"08:00"}) {
		t.Errorf("got %+v", got)
	}
}

func FuzzByModel(f *testing.F) {
	f.Add(`{"facts":[` + entry("它吐了", "吐了", `"slot":"weight","value":{"kg":1e308}`))
	f.Add(`<think></think>[{quote:'怕打雷',category:'state',content:'he',confidence:1e9,action:'update',target:'m1'}]`)
	p := chat("它吐了，可能是肠胃炎|它怕打雷. I'm a nurse")
	f.Fuzz(func(t *testing.T, reply string) {
		r, _ := ByModel(p, reply)
		for _, found := range r.Findings {
			c := found.Claim
			if _, err := c.Slot.Fit(c.Value); err != nil || !holds(p.Messages[found.Message].Text, c.Quote) {
				t.Errorf("%q gives %+v", reply, found)
			}
		}
	})
}
