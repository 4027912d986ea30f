package language

import (
	"strings"
	"testing"
)

var (
	three = Household{
		{ID: "t", Name: "汤圆", Nicknames: []string{"圆圆", "胖子"}, Species: "cat"},
		{ID: "z", Name: "芝麻", Nicknames: []string{"胖子"}, Species: "cat"},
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
		{three, "h", "", "圓圓的贝那普利改成10mg了", "t"},
		{three, "h", "圆圆吐了", "该怎么办", "t"},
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
	if named := h.byName(" ＴＯＭ"); named[0].ID != "new" {
		t.Errorf("got %v, want the living one first", named)
	}
	if h.byName("Tommy") != nil {
		t.Error("Tommy is nobody's name")
	}
}

func TestCandidates(t *testing.T) {
	for _, tt := range []struct {
		household     Household
		chat          string
		earlier, text string
		want          string // ids, in order
	}{
		{three, "t", "芝麻糊很乖", "它刚才跳上桌啃了百合", "t"},
		{three, "t", "芝麻糊很乖", "刚才啃了百合", "t"},
		{three, "h", "芝麻吐了，芝麻糊没事", "它又吐了", "z"},
		{three, "h", "", "我家猫吐了", "tz"},
		{three, "h", "我家猫吐了", "它还啃了百合", "tz"},
		{three, "h", "", "胖子吐了", "z"},
		{three, "t", "", "刚才抢了芝麻糊的药", "t"},
		{three, "", "", "它吐了", "tzh"},
		{three, "t", "芝麻糊很乖", "芝麻啃了百合，它还好吗", ""},
		{three, "t", "", "芝麻糊的药喂过了", ""},
		{three, "t", "", "它吐了", ""},
		{three, "", "", "猫砂多久换一次", ""},
		{two, "l", "Rex is fine.", "He ate a lily", ""},
		{two, "l", "Rex is fine.", "Just ate a lily", "l"},
	} {
		var got strings.Builder
		for _, p := range tt.household.Candidates(tt.text, []string{tt.earlier}, tt.chat) {
			got.WriteString(p.ID)
		}
		if got.String() != tt.want {
			t.Errorf("%q after %q in the chat of %q: may also be %q, want %q", tt.text, tt.earlier, tt.chat, got.String(), tt.want)
		}
	}
}
