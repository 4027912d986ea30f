package reading

import (
	"strings"
	"time"

	"petlore/shared/language"
)

// longestClause is more characters than anyone puts in one clause. Cutting there
// bounds all work within a clause, and so keeps reading linear in the message.
const longestClause = 160

func (p Passage) split(text string) []clause {
	var clauses []clause
	for i, sentence := range language.Sentences(text) {
		for _, part := range p.parts(sentence) {
			c, last := clause{text: part, key: language.Key(part), sentence: i}, len(clauses)-1
			room := last >= 0 && len(clauses[last].text) < longestClause
			if room && (c.key == "" || clauses[last].sentence == i && continuesList(clauses[last].text, part)) {
				clauses[last].text, clauses[last].key = join([]clause{clauses[last], c}), clauses[last].key+c.key
			} else if c.key != "" {
				clauses = append(clauses, c)
			}
		}
	}
	return clauses
}

func (p Passage) parts(sentence string) []string {
	var parts []string
	for _, whole := range language.Clauses(sentence) {
		for _, piece := range pieces(whole) {
			parts = append(parts, p.divide(piece)...)
		}
	}
	return parts
}

// pieces cuts text into runs of at most longestClause, between words if it can.
func pieces(text string) []string {
	var runs []string
	for text != "" {
		run := language.Clip(text, longestClause)
		if space := strings.LastIndexByte(run, ' '); space > 0 && run != text {
			run = run[:space]
		}
		runs, text = append(runs, run), strings.TrimLeft(text[len(run):], " ")
	}
	return runs
}

var (
	openListPattern = pattern(`allergic to [\w ,-]+,$|对[^过]{1,12}$`)
	listItemPattern = pattern(`^(?:and )?[\w-]+(?: [\w-]+)?(?: and [\w-]+(?: [\w-]+)?)?\W*$|^[^对不没]{1,8}过敏|^\p{Han}{1,3},$`)
)

// continuesList reports whether a comma has only parted two allergens: 对鸡肉，牛肉过敏.
func continuesList(before, next string) bool {
	before, next = language.Fold(before), language.Fold(next)
	item, _, _ := strings.Cut(next, "过敏")
	return openListPattern().MatchString(before) && listItemPattern().MatchString(next) &&
		(!hasHan(before) || grammarWords.has(lastRune(trimEnd(before)), "allergen")) &&
		grammarWords.has(item, "allergen") && !grammarWords.has(strings.TrimSuffix(item, "都"), "verbal")
}

var (
	// toldPattern marks words as a report rather than a topic: 它吐了, not 它呕吐.
	toldPattern = pattern(`了|不好|对.+过敏|有.+[病炎]|[a-z] [a-z]`)
	// timedPattern does so even with no subject: 拉稀三天了.
	timedPattern = pattern(`一直|老是|总是|经常|最近|今天|昨|[\d两三四五六七几][天次]`)
	// kindPattern matches the end of 对鸡肉过敏的猫, which is a kind of cat.
	kindPattern = pattern(`的[猫狗兔鸟宠].?$`)
)

// divide cuts a clause where a new one begins without punctuation.
func (p Passage) divide(text string) []string {
	var parts []string
	start, asking := 0, asks(text)
	for _, m := range jointWords.Find(text) {
		head := text[start:max(m.Start, start)]
		if !blank(head) && (m.Group == "joint" || (m.Group == "tail" || asking) && p.reports(language.Fold(head))) {
			parts = append(parts, strings.TrimSpace(head))
			start = m.Start
		}
	}
	return append(parts, text[start:])
}

// reports tells whether the folded words that open a question are a statement of their own.
func (p Passage) reports(head string) bool {
	if length(head) <= 2 || kindPattern().MatchString(head) {
		return false
	}
	told := toldPattern().MatchString(head) || plainSlot(head, time.Time{}).Safety()
	timed := timedPattern().MatchString(head)
	return p.names(head) && (told || timed) || told && timed && tells(head)
}
