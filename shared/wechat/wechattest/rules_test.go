package wechattest

import (
	"strings"
	"testing"
)

func TestValid(t *testing.T) {
	for _, tt := range []struct{ field, good, bad string }{
		{"thing1", strings.Repeat("猫", 20), strings.Repeat("猫", 21)},
		{"thing1", "a b", "a\nb"},
		{"thing1", "-", " "},
		{"number1", "4.5", "4.5kg"},
		{"letter1", "cat", "cat1"},
		{"symbol1", "%!", "%a"},
		{"character_string1", "A-1", "猫1"},
		{"time1", "2026年1月2日 15:01~16:00", "25:00"},
		{"date1", "2026/01/02", "15:01"},
		{"amount1", "¥9.90元", "nine"},
		{"phrase1", "该驱虫了", "OK"},
		{"name1", "Sir Fluffington", "咪咪 Fluffington"},
	} {
		if !Valid(tt.field, tt.good) || Valid(tt.field, tt.bad) {
			t.Errorf("%s should take %q and refuse %q", tt.field, tt.good, tt.bad)
		}
	}
}
