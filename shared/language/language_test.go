package language

import (
	"slices"
	"testing"
	"unicode/utf8"
)

func TestDetect(t *testing.T) {
	for text, want := range map[string]Lang{
		"它吐了": Chinese, "吃 Royal Canin Hypoallergenic": Chinese, "貓咪拉肚子": Chinese,
		"年糕 is sick": English, "vomiting": English,
		"ok": "fallback", "4.6kg": "fallback", "👍": "fallback", "": "fallback",
	} {
		if got := Detect(text, "fallback"); got != want {
			t.Errorf("Detect(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFoldAndKey(t *testing.T) {
	for _, tt := range []struct{ text, fold, key string }{
		{"牠對雞肉過敏！", "它对鸡肉过敏!", "它对鸡肉过敏"},
		{"ＤＯＮ’Ｔ　feed 🐔", "don't feed 🐔", "dontfeed"},
		{"體重４．６kg。", "体重4.6kg。", "体重4.6kg"},
		{"餵乾糧 1-2 次.", "喂干粮 1-2 次.", "喂干粮1-2次"},
	} {
		if fold, key := Fold(tt.text), Key(tt.text); fold != tt.fold || key != tt.key {
			t.Errorf("%q: Fold %q and Key %q, want %q and %q", tt.text, fold, key, tt.fold, tt.key)
		}
	}
}

func TestFoldIsIdempotent(t *testing.T) {
	for r := range rune(0x10000) {
		if once := foldRune(r); foldRune(once) != once {
			t.Errorf("%q folds to %q and then to %q", r, once, foldRune(once))
		}
	}
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]int{"": 0, "猫": 1, "对鸡肉过敏了": 4, "12345678": 2, "吃鸡肉 now": 3} {
		if got := Tokens(text); got != want {
			t.Errorf("Tokens(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for _, tt := range []struct {
		split func(string) []string
		text  string
		want  []string
	}{
		{Sentences, "吐了，很蔫。怎么办？！\n急", []string{"吐了，很蔫。", "怎么办？！", "急"}},
		{Sentences, `Dr. Li said "4.6 kg." Fine... ok`, []string{`Dr. Li said "4.6 kg."`, "Fine...", "ok"}},
		{Clauses, "对鸡肉、牛肉过敏，花了1,000元 现在好了", []string{"对鸡肉、牛肉过敏，", "花了1,000元", "现在好了"}},
		{Clauses, "He eats, but slowly.", []string{"He eats,", "but slowly."}},
		{Clauses, " \n ", nil},
	} {
		if got := tt.split(tt.text); !slices.Equal(got, tt.want) {
			t.Errorf("%q: got %q, want %q", tt.text, got, tt.want)
		}
	}
}

func TestStem(t *testing.T) {
	for _, forms := range [][]string{
		{"lily", "lilies"}, {"sneeze", "sneezes", "sneezed", "sneezing"}, {"bite", "bites", "biting"},
		{"cry", "cries", "cried", "crying"}, {"pee", "pees", "peed", "peeing"}, {"hop", "hopped"},
		{"box", "boxes"}, {"feed", "feeds", "feeding"}, {"die", "died", "dying"}, {"eat", "eating"},
		{"tomato", "tomatoes"}, {"cookie", "cookies"}, {"use", "used", "using"}, {"virus", "viruses"},
	} {
		for _, form := range forms {
			if stem(form) != stem(forms[0]) {
				t.Errorf("stem(%q) = %q, but stem(%q) = %q", form, stem(form), forms[0], stem(forms[0]))
			}
		}
	}
	for a, b := range map[string]string{"not": "noted", "hop": "hoping", "even": "evening", "can": "cane", "organ": "organic"} {
		if stem(a) == stem(b) {
			t.Errorf("%q and %q share a stem", a, b)
		}
	}
}

var fruit = NewLexicon(`
# A list for tests.
[grape]
葡萄, 葡萄干, grape, trail mix
!葡萄糖, !grape seed
[snack]
葡萄干, won't eat, =canned
`)

func TestLexicon(t *testing.T) {
	for text, want := range map[string][]string{
		"ＯＫ，吃了葡萄乾和葡萄":                     {"grape 葡萄乾", "snack 葡萄乾", "grape 葡萄"},
		"Can he have Canned food?":        {"snack Canned"},
		"喝了葡萄糖":                           nil,
		"葡萄 糖":                            {"grape 葡萄"},
		"GRAPES, grapefruit, grape seeds": {"grape GRAPES"},
		"a grape's skin in trail-mix":     {"grape grape", "grape trail-mix"},
		"Won’t eat, wont eat, won't. Eat": {"snack Won’t eat", "snack wont eat"},
	} {
		var got []string
		for _, m := range fruit.Find(text) {
			got = append(got, m.Group+" "+text[m.Start:m.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
	if !fruit.Has("葡萄", "grape") || fruit.Has("葡萄", "snack") {
		t.Error("Has does not tell the groups apart")
	}
}

func TestMaskPhones(t *testing.T) {
	for text, want := range map[string]string{
		"電話１３８１２３４５６７８，找李醫生":                       "電話[phone]，找李醫生",
		"138 1234 5678,13912345678":                "[phone],[phone]",
		"+86 138-1234-5678 或 010-12345678":         "[phone] 或 [phone]",
		"call (415) 555-0132 or +44 20 7946 0958.": "call [phone] or [phone].",
		"0912-345-678 / 9123 4567":                 "[phone] / [phone]",
	} {
		if got := MaskPhones(text); got != want {
			t.Errorf("MaskPhones(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"2026-03-05 2026-04-05", "20260305", "4.6 4.7 4.8 4.9 5.0", "芯片900123456789012", "花了3000-5000元"} {
		if got := MaskPhones(text); got != text {
			t.Errorf("MaskPhones(%q) = %q, want it unchanged", text, got)
		}
	}
}

func FuzzLexicon(f *testing.F) {
	f.Add("[a]\n葡萄, don't\n!葡萄糖\n[b]\n葡萄", "Ｉ don’t \xff葡萄乾")
	f.Fuzz(func(t *testing.T, source, text string) {
		for _, m := range NewLexicon(source).Find(text) {
			if m.Start < 0 || m.Start >= m.End || m.End > len(text) {
				t.Errorf("match %+v lies outside %q", m, text)
			}
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("Dr. Li：４.６kg。打13812345678！\n好")
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.RuneCountInString(Fold(text)) != utf8.RuneCountInString(text) {
			t.Error("Fold changed the number of code points")
		}
		letters := func(parts ...string) (n int) {
			for _, part := range parts {
				for _, r := range part {
					if isLetter(r) || isHan(r) {
						n++
					}
				}
			}
			return n
		}
		if letters(Clauses(text)...) != letters(text) {
			t.Errorf("Clauses lost letters: %q", Clauses(text))
		}
		if letters(MaskPhones(text)) < letters(text) {
			t.Errorf("MaskPhones lost letters: %q", MaskPhones(text))
		}
	})
}
