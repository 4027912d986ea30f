package reading

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"petlore/shared/reading/passage"
)

func TestActionsPassTheSameChecks(t *testing.T) {
	const said = "Rex的药早上给了半片，以后叫它大黄"
	pill, walk := Target{MemoryID: "pill"}, Target{ReminderID: "walk"}
	for _, tt := range []struct {
		fields string // in place of the usual ones
		want   Deed
		err    error
	}{
		{`"due":"8:00","byOther":true`, Mark{Target: pill, Status: "done", Due: "08:00", ByOther: true}, nil},
		{`"target":"r1","status":"Skipped"`, Mark{Target: walk, Status: "skipped"}, nil},
		{`"dose":"0.5片"`, Mark{Target: pill, Status: "done", Dose: "0.5片"}, nil},
		{`"dose":"10mg"`, Mark{Target: pill, Status: "done", Note: "早上给了"}, nil},
		{`"do":"move","once":true,"due":"20:00","times":["21:00"]`, Move{pill, passage.Schedule{Times: []string{"21:00"}}, true, "20:00"}, nil},
		{`"do":"move","target":"r1","weekdays":["Monday","thu"]`, Move{Target: walk, Schedule: passage.Schedule{Weekdays: "mon thu"}}, nil},
		{`"do":"cancel","target":"r1"`, Cancel{walk}, nil},
		{`"do":"checkin","appetite":"none"`, Checkin{Appetite: "none"}, nil},
		{`"do":"forget","pet":"汤圆","target":"m1"`, Forget{"asthma"}, nil},
		{`"do":"nickname","name":"大黄"`, Nickname{"大黄"}, nil},
		{`"do":"","text":"喂药","times":"08:00"`, Remind{"喂药", "pill", passage.Schedule{Times: []string{"08:00"}}}, nil},

		{`"quote":"晚上给了"`, nil, errNoQuote},
		{`"confidence":40`, nil, errConfidence},
		{`"pet":"旺财"`, nil, errOtherPet},
		{`"pet":"汤圆"`, nil, errTarget},
		{`"pet":"汤圆","target":"m1"`, nil, errTarget},
		{`"pet":"汤圆","target":"r1"`, nil, errTarget},
		{`"target":""`, nil, errTarget},
		{`"do":"forget","target":"m1"`, nil, errTarget},
		{`"due":"morning"`, nil, errWhen},
		{`"date":"yesterday"`, nil, errWhen},
		{`"do":"nickname","name":"小黄"`, nil, errNickname},
		{`"do":"erase"`, nil, errVerb},
	} {
		r, err := Ask(chat(said), replying(`{"facts":[],"actions":[{"do":"mark","quote":"早上给了","pet":"Rex","target":"m2",`+tt.fields+`}]}`))
		switch {
		case err != nil:
			t.Errorf("%s: %v", tt.fields, err)
		case tt.err == nil && (len(r.Actions) != 1 || r.Actions[0].PetID == "" || !reflect.DeepEqual(r.Actions[0].Deed, tt.want)),
			tt.err != nil && (r.Actions != nil || len(r.Skipped) != 1 || r.Skipped[0].Reason != tt.err.Error()):
			t.Errorf("%s: got %+v, want %+v, %v", tt.fields, r, tt.want, tt.err)
		}
	}
}

func TestTheSameWordsMarkOnceForEachTimeTheyWereWritten(t *testing.T) {
	const mark = `{"do":"mark","quote":"给了","pet":"Rex","target":"m2"}`
	for script, want := range map[string]int{"Rex的药给了": 1, "Rex的药给了|Rex的药给了": 2} {
		if r, _ := Ask(chat(script), replying(mark+mark)); len(r.Actions) != want {
			t.Errorf("%s: got %+v, want %d", script, r.Actions, want)
		}
	}
}

func TestAReplyThatIsCutLosesNothing(t *testing.T) {
	var symptoms []string
	for i := range 7 {
		symptoms = append(symptoms, fmt.Sprint("症状", i))
	}
	const room = 2 // entries in a reply
	model := func(_, user string) (string, bool, error) {
		_, chat, _ := strings.Cut(user, "<chat>")
		var entries []string
		for _, symptom := range symptoms {
			if strings.Contains(chat, symptom) {
				entries = append(entries, entry(symptom, symptom))
			}
		}
		return strings.Join(entries[:min(len(entries), room)], ","), len(entries) > room, nil
	}
	for _, joint := range []string{"|", "。", "，", " "} {
		if r, err := Ask(chat(strings.Join(symptoms, joint)), model); err != nil || len(r.Findings) != len(symptoms) {
			t.Errorf("joined by %q: got %s, %v", joint, describe(r), err)
		}
	}
	if r, err := Ask(chat(strings.Join(symptoms, "")), model); !errors.Is(err, ErrUnreadable) {
		t.Errorf("words that cannot be parted: got %s, %v", describe(r), err)
	}
}
