package triage_test

import (
	"strings"
	"testing"
	"time"

	"petlore/shared/language"
	"petlore/shared/triage"
)

func reasonFor(text string, pet triage.Pet) string {
	if u := triage.Assess(text, pet, language.English).Urgent; u != nil {
		return u.Reason
	}
	return ""
}

func TestWhatWasGivenIsComparedWithThePrescription(t *testing.T) {
	const tooMuch, lowSugar = "too much", "low blood sugar"
	var (
		gabapentin = triage.Medicine{Name: "Gabapentin", Dose: "100mg", PerDay: 2}
		benazepril = triage.Medicine{Name: "贝那普利", Dose: "半片", PerDay: 1}
		insulin    = triage.Medicine{Name: "甘精胰岛素", Dose: "2单位", PerDay: 2}
		zorbix     = triage.Medicine{Name: "Zorbix", Dose: "5 tablets"}
	)
	for _, tt := range []struct {
		rule       string
		medicine   triage.Medicine
		text, want string
	}{
		{"under its other name", gabapentin, "刚给Buddy喂了一粒加巴喷丁", ""},
		{"too much under that name", gabapentin, "刚给Buddy喂了400mg加巴喷丁", tooMuch},
		{"and the other way", benazepril, "gave him 3 tablets of benazepril", tooMuch},
		{"another drug's dose", gabapentin, "喂了400mg阿莫西林", ""},
		{"in another unit", triage.Medicine{Name: "levothyroxine", Dose: "0.4 mg"}, "gave 400 mcg of levothyroxine", ""},
		{"part of a stronger tablet", gabapentin, "gave a quarter of a 400 mg gabapentin", ""},
		{"a day's total", gabapentin, "加巴喷丁今天一共喂了200mg，分两次", ""},
		{"a newer prescription", gabapentin, "加巴喷丁改成300mg了，刚喂了300mg", ""},
		{"only asked", gabapentin, "can I give him 400 mg of gabapentin?", ""},
		{"a mistake is no prescription", gabapentin, "看错了，那盒是400mg的，加巴喷丁喂了400mg", tooMuch},
		{"a slip needs no verb", insulin, "刻度看错，成了12个单位", tooMuch},
		{"a dog's own paracetamol", triage.Medicine{Name: "paracetamol", Dose: "250 mg"}, "gave his paracetamol", ""},
		{"but never ibuprofen", triage.Medicine{Name: "ibuprofen"}, "gave his ibuprofen", "ibuprofen"},
		{"by its unit alone", insulin, "刚给它打了12个单位", tooMuch},
		{"a concentration", gabapentin, "gave his pill and glucose is 300 mg/dL", ""},
		{"water is no medicine", triage.Medicine{Name: "乳果糖", Dose: "2ml"}, "乳果糖喂过了，又喂了40毫升水", ""},
		{"a handful, as prescribed", zorbix, "gave him 5 tablets of Zorbix", ""},
		{"a bare count", zorbix, "he ate 20 Zorbix", tooMuch},
		{"a pack", zorbix, "he ate a whole pack of Zorbix", "poisoning"},
		{"as often as it is due", gabapentin, "gave the gabapentin twice today", ""},
		{"twice in a morning", gabapentin, "gave the gabapentin twice this morning", tooMuch},
		{"more often than it is due", benazepril, "贝那普利今天喂了三次", tooMuch},
		{"by two people", insulin, "我打过胰岛素了，我妈刚才又打了一针", tooMuch},
		{"in turns", insulin, "早上我打了胰岛素，晚上我妈又打了一针", ""},
		{"a housemate's", benazepril, "给Buddy喂了旺财的药", tooMuch},
		{"the housemate's own dose", benazepril, "刚喂了旺财的药", ""},
		{"insulin makes a mild sign urgent", insulin, "它有点发抖", lowSugar},
		{"which it is not otherwise", benazepril, "它有点发抖", ""},
		{"insulin and no meal", insulin, "针打了，它不吃饭", lowSugar},
		{"an unfinished meal", insulin, "针打了，饭没吃完", ""},
	} {
		pet := triage.Pet{Species: "dog", Name: "Buddy", Housemates: []string{"旺财"}, Medicines: []triage.Medicine{tt.medicine}}
		if got := reasonFor(tt.text, pet); !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%s: %q: got reason %q, want %q", tt.rule, tt.text, got, tt.want)
		}
	}
}

func TestAFigureHasItsOwnSubject(t *testing.T) {
	for text, want := range map[string]bool{
		"Metronidazole for 3 days now and his diarrhea is less": false,
		"Diarrhea for 3 days now and he is on metronidazole":    true,
		"甲硝唑一天三次，拉稀":                                            false,
		"吃了甲硝唑，一天拉稀三次":                                          true,
		"不肯吃药，已经三天了":                                            false,
		"不肯吃饭，已经三天了":                                            true,
		"今晚呼吸22":                                                false,
		"睡着的时候呼吸56次":                                            true,
		"6 breaths in 15 seconds tonight":                       false,
		"14 breaths in 15 seconds while asleep":                 true,
		"体温38.6，咳了一声":                                           false,
		"刚吐了一次，体重涨到4.2":                                         false,
	} {
		if got := reasonFor(text, triage.Pet{Species: "cat"}); (got != "") != want {
			t.Errorf("%q: got reason %q, want urgent %v", text, got, want)
		}
	}
}

func TestAMonthIsPastOnlyOnceItIsOver(t *testing.T) {
	for _, tt := range []struct {
		today, text string
		want        bool
	}{
		{"2027-01-02", "In January he ate a lily, an hour ago", true},
		{"2027-01-02", "In January he ate a lily", true},
		{"2027-01-02", "In December he ate a lily", true},
		{"2027-01-02", "In January last year he ate a lily", false},
		{"2027-03-11", "In January he ate a lily", false},
		{"2027-03-11", "In January he ate a lily, an hour ago", true},
	} {
		now, _ := time.Parse(time.DateOnly, tt.today)
		if got := reasonFor(tt.text, triage.Pet{Species: "cat", Now: now}); (got != "") != tt.want {
			t.Errorf("%q on %s: got reason %q, want urgent %v", tt.text, tt.today, got, tt.want)
		}
	}
}

func TestOnlyAListedPoisonOrAReadingIsFirm(t *testing.T) {
	for text, want := range map[string]bool{
		"吃了百合": true, "吃了我的安眠药": true, "抽搐，体温41": true, "一分钟呼吸六十次": true,
		"尿不出来": false, "它把替米沙坦吃了": false, "药喂了双倍": false,
	} {
		if a := triage.Assess(text, triage.Pet{Species: "cat"}, language.English); a.Urgent == nil || a.Firm != want {
			t.Errorf("%q: got %+v, want firm %v", text, a, want)
		}
	}
}
