package language

import (
	"testing"
)

func TestIn(t *testing.T) {
	text := Phrase{Chinese: "{pet}吃{food}", English: "{pet} eats {food}"}
	for _, tt := range []struct {
		lang      Lang
		pet, want string
	}{
		{English, "Rex", "Rex eats hay"},
		{"", "汤圆", "汤圆吃hay"},
		{English, "{food}", "{food} eats hay"},
	} {
		if got := text.In(tt.lang, "{pet}", tt.pet, "{food}", "hay"); got != tt.want {
			t.Errorf("in %q: got %q, want %q", tt.lang, got, tt.want)
		}
	}
}
