package rules

import (
	"strings"
	"testing"
	"time"
)

func TestABareHourIsTheMorningsIfTheEveningsCannotBeMeant(t *testing.T) {
	for _, tt := range []struct {
		text string
		hour int // at which it is said
		want string
	}{
		{"血糖8点18.2，12点2.4", 13, "08:00 12:00"},
		{"血糖8点18.2，12点2.4", 21, "08:00 12:00"},
		{"血糖8点18.2，10点9.1，16点2.4", 23, "08:00 10:00 16:00"},
		{"血糖8点18.2", 10, "08:00"},
		{"血糖8点18.2", 21, ""},
		{"血糖8点18.2，22点9.1", 23, " 22:00"},
		{"昨天血糖8点18.2", 10, ""},
	} {
		p := chat(tt.text)
		p.Messages[0].Time = said.Add(time.Duration(tt.hour-said.Hour()) * time.Hour)
		var got []string
		for _, e := range Read(p) {
			got = append(got, e.Value.Time)
		}
		if got == nil || strings.Join(got, " ") != tt.want {
			t.Errorf("%s at %d: got %q, want %q", tt.text, tt.hour, got, tt.want)
		}
	}
}
