package language

import (
	"slices"
	"strings"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string][]string{
		"它的貓糧，4.6斤":                    {"猫", "猫粮", "粮", "4.6", "斤"},
		"What's he been chewing?":      {"chew"},
		"ate, eats; adoption, adopted": {"eat", "eat", "adopt", "adopt"},
	} {
		if got := Terms(text); !slices.Equal(got, want) {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTopics(t *testing.T) {
	for want, texts := range map[Topic][]string{
		{"diarrhoea", "health"}:    {"拉稀", "腹瀉", "Diarrhea", "loose stools"},
		{"chicken", "diet"}:        {"雞胸肉", "poultry"},
		{"moving house", "events"}: {"下个月搬家", "we relocated"},
		{"timid", "personality"}:   {"胆子小", "very shy"},
		{}:                         {"葡萄糖", "今天天气真好", "keep an eye on it", "Can I leave my pet at that age?"},
	} {
		for _, text := range texts {
			if got := append(Topics(text), Topic{}); got[0] != want || len(got) > 2 {
				t.Errorf("Topics(%q) = %v, want %v", text, Topics(text), want)
			}
		}
	}
}

func TestVocabularyIsWellFormed(t *testing.T) {
	categories := []string{"health", "diet", "behavior", "events", "personality", setting}
	seen := map[string]bool{}
	for _, header := range topicWords.Groups() {
		topic := topicOf(header)
		if seen[topic.Name] || !slices.Contains(categories, topic.Category) {
			t.Errorf("[%s] repeats a name or has no category", header)
		}
		seen[topic.Name] = true
	}
	for _, header := range topicWords.Groups() {
		for _, other := range strings.FieldsFunc(header, func(r rune) bool { return strings.ContainsRune("<~,", r) })[1:] {
			if !seen[strings.TrimSpace(other)] {
				t.Errorf("[%s] links to %q, which is no topic", header, other)
			}
		}
	}
}

func TestAssociationsWeakenWithDistance(t *testing.T) {
	all := Associations("diarrhoea")
	rank := func(name string) int {
		return slices.IndexFunc(all, func(a Association) bool { return a.Topic == name })
	}
	if self, near, far := rank("diarrhoea"), rank("diet change"), rank("vomiting"); self != 0 || near < 0 || far < near || rank("birthday") >= 0 {
		t.Errorf("got %v", all)
	}
}

func BenchmarkParseVocabulary(b *testing.B) {
	source := topicSource()
	for b.Loop() {
		parseTrie(source)
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for b.Loop() {
		Analyze("在宠物店寄养五天，绝食还瘦了半斤")
	}
}
