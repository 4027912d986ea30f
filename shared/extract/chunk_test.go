package extract

import (
	"slices"
	"testing"
	"time"

	"petlore/shared/store"
)

func TestOnlyABareAnswerSettlesAChallengedRisk(t *testing.T) {
	replace, keep := []bool{true}, []bool{false}
	asked := store.Turn{Reply: "要换掉吗？", FollowUp: &store.FollowUp{PetID: "cat", MemoryID: "pending"}}
	for message, want := range map[string][]bool{
		"是的":               replace,
		"换掉":               replace,
		"Yes, replace it.": replace,
		"保留":               keep,
		"不要":               keep,
		"yes keep it":      keep,
		"对，对鸡肉过敏":          nil,
		"是的，保留":            nil,
		"yes still itchy":  nil,
		"不，它还对虾过敏":         nil,
		"好的谢谢":             nil,
		"对了，猫砂呢？":          nil,
		"是吧，我也不确定":         nil,
	} {
		var ch chunk
		var got []bool
		if ch.add(store.Access{}, store.Turn{Message: message}, asked, nil); ch.turns[0].answer != nil {
			got = []bool{ch.turns[0].answer.yes}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", message, got, want)
		}
		if read := ch.passage.Messages; len(read) != 1-len(want) || len(read) > 0 && read[0].Before != "" {
			t.Errorf("%s: got %+v to read, want only what is no answer, and not our question", message, read)
		}
	}
}

func TestAResendIsToldFromNews(t *testing.T) {
	const question, long = "它绝育了吗？", "它今天早上吐了两次毛球"
	said := time.Date(2026, 3, 11, 2, 0, 0, 0, time.UTC)
	prints := store.Fingerprints{}
	for _, message := range []string{"是的", long} {
		markRead(prints, fingerprint(message, question), said, said.Add(time.Hour))
	}
	for _, tt := range []struct {
		name, message, before string
		at                    time.Time
		want                  bool
	}{
		{"the same again", "是的。", question, said, true},
		{"with no time", "是的", question, time.Time{}, true},
		{"by another caller's clock", "是的", question, said.Add(9 * time.Minute), true},
		{"said again later", "是的", question, said.Add(11 * time.Minute), false},
		{"a short answer to another question", "是的", "它过敏吗？", said, false},
		{"a long message after other words", long, "你好", said, true},
	} {
		if got := alreadyRead(prints, store.Conversation{}, fingerprint(tt.message, tt.before), tt.at); got != tt.want {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}
