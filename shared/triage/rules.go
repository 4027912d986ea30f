package triage

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	"petlore/shared/embedded"
	"petlore/shared/language"
)

//go:embed data
var dataFiles embed.FS

func dataFile(name string) string { return embedded.File(dataFiles, "data/"+name+".txt") }

func lexicon(names ...string) func() *language.Lexicon {
	return sync.OnceValue(func() *language.Lexicon {
		var source strings.Builder
		for _, name := range names {
			source.WriteString(dataFile(name))
		}
		return language.NewLexicon(source.String())
	})
}

var (
	messageWords = lexicon("context", "body", "things")
	stanceWords  = lexicon("stance")
)

// join puts sentences together the way lang does.
func join(lang language.Lang, sentences ...string) string {
	return strings.Join(sentences, language.Phrase{English: " "}.In(lang))
}

// A hazard is a poison or a sign of an emergency.
type hazard struct {
	name      string
	species   []string // empty for all
	title     language.Phrase
	patterns  []pattern
	advice    language.Phrase // signs only
	fact      language.Phrase // poisons only
	inReplies bool            // whether a reply that recommends it earns a warning
}

func (h hazard) isPoison() bool { return h.fact != language.Phrase{} }

type rulebook struct {
	poisons, signs []hazard
	messages       map[string]language.Phrase
}

var rules = sync.OnceValue(func() rulebook {
	book := rulebook{messages: map[string]language.Phrase{}}
	routes := map[string][]string{}
	for _, s := range sections("routes") {
		routes[s.name] = s.values["when"]
	}
	for _, s := range sections("poisons") {
		book.poisons = append(book.poisons, s.hazard(routes))
	}
	for _, s := range sections("signs") {
		book.signs = append(book.signs, s.hazard(routes))
	}
	for _, s := range sections("messages") {
		book.messages[s.name] = s.text("")
	}
	return book
})

// A section is a "[name]" line of a rule file and the "key: value" lines under it.
type section struct {
	name   string
	values map[string][]string
}

func sections(file string) []section {
	var all []section
	for line := range strings.Lines(dataFile(file)) {
		line = strings.TrimSpace(line)
		switch key, value, ok := strings.Cut(line, ": "); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			all = append(all, section{strings.Trim(line, "[]"), map[string][]string{}})
		case ok && len(all) > 0:
			values := all[len(all)-1].values
			values[key] = append(values[key], value)
		default:
			panic(fmt.Sprintf("triage: %s.txt: cannot read %q", file, line))
		}
	}
	return all
}

func (s section) value(key string) string { return strings.Join(s.values[key], " ") }

func (s section) text(prefix string) language.Phrase {
	return language.Phrase{Chinese: s.value(prefix + "zh"), English: s.value(prefix + "en")}
}

func (s section) hazard(routes map[string][]string) hazard {
	h := hazard{
		name:      s.name,
		species:   strings.Fields(s.value("species")),
		title:     s.text(""),
		advice:    s.text("advice."),
		fact:      s.text("fact."),
		inReplies: s.value("replies") != "ignore",
	}
	for _, line := range s.values["when"] {
		h.patterns = append(h.patterns, parsePattern(line))
	}
	for route := range strings.FieldsSeq(s.value("route")) {
		for _, line := range routes[route] {
			h.patterns = append(h.patterns, parsePattern(strings.ReplaceAll(line, "$", s.name)))
		}
	}
	return h
}
