package wechat_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"petlore/shared/wechat"
	"petlore/shared/wechat/wechattest"
)

var fitCases = []struct{ name, field, value, want string }{
	{"fits", "thing1", "该驱虫了。", "该驱虫了。"},
	{"one line", "thing1", " a\r\n\tb\x00", "a b"},
	{"clause", "thing1", "咪咪这一周的心情有些低落，建议多陪陪它并留意食欲", "咪咪这一周的心情有些低落"},
	{"clause too short", "thing1", "注意，咪咪这一周的心情一直都有些低落需要多陪陪", "注意，咪咪这一周的心情一直都有些低落需…"},
	{"English clause", "thing1", "Mochi ate less, so watch her", "Mochi ate less"},
	{"between words", "thing1", "Mochi is due for deworming", "Mochi is due for…"},
	{"a number stays whole", "thing1", strings.Repeat("猫", 16) + "14.5公斤", strings.Repeat("猫", 16) + "…"},
	{"joined emoji", "thing1", strings.Repeat("猫", 16) + "🐈‍⬛好的", strings.Repeat("猫", 16) + "…"},
	{"flags", "thing1", strings.Repeat("猫", 13) + "🇨🇳🇬🇧", strings.Repeat("猫", 13) + "🇨🇳…"},
	{"skin tone", "thing1", strings.Repeat("猫", 17) + "👍🏽", strings.Repeat("猫", 17) + "…"},
	{"empty", "thing1", "\n", "-"},
	{"phrase", "phrase2", "OK，该打疫苗了哦", "该打疫苗了"},
	{"phrase in English", "phrase2", "due", "提醒"},
	{"Chinese name", "name1", "咪咪 Fluffington", "咪咪 Fluffin"},
	{"English name", "name1", "Sir Fluffington 3🐈", "Sir Fluffington"},
	{"number", "number01", "约１,200.5克", "1200.5"},
	{"amount", "amount1", "共 ￥99.5元", "¥99.5元"},
	{"string", "character_string1", "编号A-1", "A-1"},
	{"time", "time3", "2026年1月2日 15:01~16:00", "2026年1月2日 15:01~16:00"},
	{"RFC 3339", "time3", "2026-12-28T09:00:00+08:00", "2026-12-28 09:00:00"},
	{"time without a clock", "time3", "2026-12-28", "2026-12-28 00:00"},
	{"date", "date3", "到期：2026/12/28。", "2026/12/28"},
}

func TestFit(t *testing.T) {
	for _, tt := range fitCases {
		if got := wechat.Fit(tt.field, tt.value); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func FuzzFit(f *testing.F) {
	for _, tt := range fitCases {
		f.Add(tt.value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, field := range strings.Fields("thing1 short_thing1 phrase1 name1 letter1 symbol1 character_string1 phone_number1 number1 amount1 time1 date1") {
			got := wechat.Fit(field, value)
			if again := wechat.Fit(field, got); !wechattest.Valid(field, got) || again != got {
				t.Errorf("%s: %q became %q, then %q", field, value, got, again)
			}
		}
	})
}

func TestParseFields(t *testing.T) {
	at := time.Date(2026, 12, 28, 9, 0, 0, 0, time.UTC)
	for list, want := range map[string]map[string]string{
		"":                               {"thing1": "咪咪", "thing2": "该驱虫了", "time3": "2026-12-28 09:00"},
		" content = thing5 , time=date2": {"thing5": "该驱虫了", "date2": "2026-12-28 09:00"}, //nolint:gocritic // the spaces are the case
	} {
		fields, err := wechat.ParseFields(list)
		if got := fields.Data("咪咪", "该驱虫了", at); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %v, %v", list, got, err)
		}
	}
	for list, want := range map[string]string{
		"pet=thing1":                    "content is missing",
		"body=thing1":                   `"body" is not`,
		"content=thing":                 "numbered field",
		"content=time1":                 "of type thing",
		"content=thing1,pet=thing1":     "repeats",
		"content=thing1,content=thing2": "repeats",
	} {
		if _, err := wechat.ParseFields(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", list, err, want)
		}
	}
}

func FuzzParseFields(f *testing.F) {
	f.Add(wechat.DefaultFields)
	f.Add("pet=name1,content=phrase2,time=character_string3")
	f.Fuzz(func(t *testing.T, list string) {
		fields, err := wechat.ParseFields(list)
		data := fields.Data("Mochi", "该驱虫了", time.Unix(0, 0))
		if (err == nil) != (len(data) > 0) {
			t.Errorf("got %v with %v", data, err)
		}
		for field, value := range data {
			if !wechattest.Valid(field, value) {
				t.Errorf("%s cannot hold %q", field, value)
			}
		}
	})
}
