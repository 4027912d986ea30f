package language_test

import (
	"strings"
	"testing"

	"petlore/shared/language"
)

func TestNamed(t *testing.T) {
	for statement, want := range map[string]string{
		"chicken and beef":                       "chicken|beef",
		"Allergic to Beef, lamb and dust mites":  "Beef|lamb|dust mites",
		"对鸡肉和袋鼠肉过敏，吃鸭肉没事":                        "鸡肉|袋鼠肉",
		"雞肉、牛肉":                                  "雞肉|牛肉",
		"鸡肉牛肉都过敏":                                "鸡肉|牛肉",
		"对鱼腥草过敏，吃了会满地打滚":                         "鱼腥草",
		"allergic to poultry but fine with fish": "poultry",
		"对鸡肉不过敏":                                 "",
		"No known allergies":                     "",
	} {
		if got := strings.Join(language.AllergensNamed(statement), "|"); got != want {
			t.Errorf("%q: got %q, want %q", statement, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"牛奶", "a little cheese", "cheese"},
		{"袋鼠肉", "袋鼠配方", "袋鼠"},
		{"鸡肉", "鸡蛋", ""},
		{"fleas", "use a flea treatment", ""},
	} {
		var got string
		for _, m := range language.AllergenMentions(tt.text, []string{tt.name}) {
			got += tt.text[m.Start:m.End]
		}
		if got != tt.want {
			t.Errorf("%s in %q: got %q, want %q", tt.name, tt.text, got, tt.want)
		}
	}
}
