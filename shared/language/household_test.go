package language

import (
	"strings"
	"testing"
)

var (
	three = Household{
		{ID: "t", Name: "汤圆", Species: "cat"},
		{ID: "z", Name: "芝麻", Species: "cat"},
		{ID: "h", Name: "芝麻糊", Species: "dog"},
		{ID: "o", Name: "老黄", Species: "dog", Deceased: true},
	}
	two = Household{
		{ID: "l", Name: "Luna", Species: "cat", Sex: "female"},
		{ID: "r", Name: "Rex", Species: "dog", Sex: "male"},
	}
)

func TestAbout(t *testing.T) {
	for _, tt := range []struct {
		household     Household
		chat          string
		earlier, text string
		want          string // ids, in order
	}{
		{three, "h", "", "芝麻刚才啃了百合叶子", "z"},
		{three, "t", "", "芝麻糊吐了", "h"},
		{three, "h", "", "湯圓不吃飯", "t"},
		{three, "t", "", "我家狗拉肚子", "h"},
		{three, "t", "", "刚才狗吃了葡萄", "h"},
		{three, "h", "", "我家猫吐了", "h"}, // which of the two?
		{three, "h", "", "两只猫都吐了", "tz"},
		{three, "t", "", "三只都做了体外驱虫，汤圆4.6公斤", "tzh"},
		{three, "t", "", "两只都红了", "t"},
		{three, "t", "", "它怕狗", "t"},
		{three, "t", "", "被邻居的狗咬了", "t"},
		{three, "t", "", "狗粮能给它吃吗", "t"},
		{three, "h", "", "偷吃了汤圆和葡萄", "h"},
		{three, "t", "", "好想老黄", "o"},
		{three, "t", "", "它咬了芝麻", "tz"},
		{three, "t", "芝麻吐了", "该怎么办", "z"},
		{three, "t", "芝麻和芝麻糊都吐了", "该怎么办", "zh"},
		{three, "t", "三只都驱虫了", "它有点蔫", "t"},
		{three, "", "", "它吐了", ""},
		{two, "l", "", "REX is allergic to beef.", "r"},
		{two, "l", "", "Is it ok for Rex to eat beef?", "r"},
		{two, "l", "", "She is anorexic", "l"},
		{two, "l", "Rex is allergic to beef.", "He also has diabetes.", "r"},
		{two, "l", "Rex is allergic to beef.", "She has diabetes.", "l"},
		{two, "l", "Rex bit Luna.", "He is limping", "r"},
		{two, "r", "", "the cat chewed a lily", "l"},
		{two, "r", "", "the neighbour's cat scratched him", "r"},
		{two, "r", "", "he ate the cat food", "r"},
		{two, "r", "", "Cats scare him", "r"},
		{two, "r", "", "Both were wormed today", "lr"},
		{two, "r", "", "I wormed both", "lr"},
		{two, "r", "", "Both ears are red", "r"},
		{two, "r", "", "He ate both", "r"},
	} {
		var got strings.Builder
		for _, p := range tt.household.About(tt.text, []string{tt.earlier}, tt.chat) {
			got.WriteString(p.ID)
		}
		if got.String() != tt.want {
			t.Errorf("%q after %q in the chat of %q: about %q, want %q", tt.text, tt.earlier, tt.chat, got.String(), tt.want)
		}
	}
}

func TestByNamePrefersTheLiving(t *testing.T) {
	h := Household{{ID: "old", Name: "Tom", Deceased: true}, {ID: "new", Name: "tom"}}
	if p, _ := h.byName(" ＴＯＭ"); p.ID != "new" {
		t.Errorf("got %q, want the living one", p.ID)
	}
	if _, ok := h.byName("Tommy"); ok {
		t.Error("Tommy is nobody's name")
	}
}
