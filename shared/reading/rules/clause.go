package rules

import (
	"slices"
	"strings"

	"petlore/shared/civil"
	"petlore/shared/language"
)

// A clause is the unit in which words are judged.
type clause struct {
	text       string // as written
	start, end int    // in the message
	sentence   int
	subject
	doubt   doubt
	vet     bool       // it is given as a vet's finding
	date    civil.Date // its own, or that of the story it continues
	ownDate bool
	used    bool // an answer or a correction has taken it
}

// doubt is why a clause is no fact.
type doubt int

const (
	sure   doubt = iota
	mere         // talk about a topic, a plan or a request
	unsure       // a hedge or a question
	unreal       // a supposition, a request to be reminded, or an attempt to steer the AI
)

// longestClause is more characters than anyone puts in one clause. Cutting there
// keeps reading linear in the length of the message.
const longestClause = 160

// pieces cuts text into runs of at most longestClause, between words if it can.
func pieces(text string) []string {
	var runs []string
	for text != "" {
		run := language.Clip(text, longestClause)
		if space := strings.LastIndexByte(run, ' '); space > 0 && run != text {
			run = run[:space]
		}
		runs, text = append(runs, run), text[len(run):]
	}
	return runs
}

// numberingPattern matches the number of an item in a list: "1." but not "4.6".
var numberingPattern = pattern(`(?:^|[\s:：;；,，])(\d\d?[.、)）])(?:\s|\p{Han})`)

// split parts a message into clauses. Every clause is a slice of text.
func (k *talk) split(text string) []clause {
	lines := []byte(text)
	for _, at := range numberingPattern().FindAllStringSubmatchIndex(text, -1) {
		copy(lines[at[2]:], strings.Repeat("\n", at[3]-at[2]))
	}
	var clauses []clause
	end := 0
	for i, sentence := range language.Sentences(string(lines)) {
		for _, whole := range language.Clauses(sentence) {
			for _, part := range k.divide(whole) {
				if at := strings.Index(text[end:], part); at >= 0 && !blank(part) {
					clauses = append(clauses, clause{text: part, start: end + at, end: end + at + len(part), sentence: i})
					end += at + len(part)
				}
			}
		}
	}
	return clauses
}

var (
	// toldPattern marks the words before a question as a report: 它吐了, not 它呕吐.
	toldPattern = pattern(`了|不[吃好喝]|对.+过敏|有.+[病炎]|一直|老是|总是|[a-z] [a-z]+ [a-z]`)
	// linkPattern matches what ties a pet's name into the words before it.
	linkPattern = pattern(`[和跟与及、被给带把对比让叫的家是有咬追怕打抓舔到着]$|[ -~]$`)
)

// divide cuts a run-on where a new clause begins: at a conjunction, at the next
// pet's name, and at a question about what has just been told.
func (k *talk) divide(text string) []string {
	var parts []string
	for _, run := range pieces(text) {
		var cuts []int
		for _, m := range jointWords.find(run, "joint", "tail") {
			if head := language.Fold(run[:m.Start]); m.Group == "joint" || asksOrGuesses(run[m.Start:]) && toldPattern().MatchString(head) && categoryOf(head) != "" && !kindPattern().MatchString(head) {
				cuts = append(cuts, m.Start)
			}
		}
		for i, m := range k.names(run) {
			if i > 0 && !linkPattern().MatchString(language.Fold(run[:m.Start])) && slotOf(run[:m.Start]) != "" {
				cuts = append(cuts, m.Start)
			}
		}
		slices.Sort(cuts)
		from := 0
		for _, at := range append(cuts, len(run)) {
			parts, from = append(parts, strings.TrimSpace(run[from:at])), at
		}
	}
	return parts
}

var (
	// kindPattern matches the end of 对鸡肉过敏的猫, which is a kind of cat.
	kindPattern = pattern(`的[猫狗兔鸟宠].?$`)
	// tellingPattern matches the 呢 that insists rather than asks: 还没绝育呢.
	tellingPattern = pattern(`((?:还|没|在|着).*)呢([^?]*)$`)
	// askingPattern matches the questions and guesses of chat that have no word for it: 能洗澡不.
	askingPattern = pattern(`.{2}[不没吧]\PL*$|几\p{Han}{1,5}(合适|好|才|可以|能)|的(原因|症状|方法)\PL*$|\b(right|or something)\PL*$`)
	// hedgePattern matches the key of a clause that is all hedge, and so hedges another.
	hedgePattern = pattern(`^(但是?|不过|我|也|还|瞎|but|i|am|im|really)*(不太?(确定|清楚)|说不[准好]|猜的?|觉得|感觉|怀疑|估计|好像是?|可能是?|也许|开玩笑的?|骗你的|` +
		`think|guess|maybe|perhaps|probably|possibly|not(really)?sure|justkidding)(吧|啊|啦|though|tho|so|yet)*$`)
	supposePattern = pattern(`(?i)^(say|imagine|when) `)
)

// supposes reports whether text is an "if". What holds "unless" is told as a fact.
func supposes(text string) bool {
	return supposePattern().MatchString(text) || slices.ContainsFunc(language.Hypothetical.Find(text), func(m language.Match) bool { return m.Word != "unless" })
}

func asksOrGuesses(text string) bool {
	if !continuesPattern().MatchString(text) { // "and is neutered" asks nothing
		text = grammarWords.trim(text, "lead")
	}
	text = tellingPattern().ReplaceAllString(language.Fold(text), "$1$2")
	return language.IsQuestion(text) || language.Hedge.In(text) || askingPattern().MatchString(text) && language.ReadAnswer(text) == language.NoAnswer
}

// judge sets the doubt, the source and the date of each clause. All three reach
// on through their sentence, and an attack to the end of the message.
func (t *turn) judge() {
	var last clause
	var attacked, report bool // report: a heading such as 出院诊断： has been passed
	today := civil.DateOf(t.Time)
	for i := range t.clauses {
		c := &t.clauses[i]
		if c.sentence != last.sentence {
			report = report || last.vet && strings.HasSuffix(language.Fold(last.text), ":")
			last = clause{vet: report}
		}
		c.vet = last.vet || stanceWords.has(c.text, "vet")
		if span, ok := language.When(c.text, t.Time); ok && !comparedPattern().MatchString(language.Fold(c.text)) {
			c.date, c.ownDate = span.Date, true
		} else if last.date <= today && !grammarWords.has(c.text, "present") && (!c.named || slices.Equal(c.pets, last.pets) || onlyDate(last.text)) {
			c.date = last.date
		}
		attacked = attacked || stanceWords.has(c.text, "attack")
		switch {
		case attacked, last.doubt == unreal, supposes(c.text), stanceWords.has(c.text, "unreal", "reminder"):
			c.doubt = unreal
		case asksOrGuesses(c.text), last.doubt == unsure && strings.HasPrefix(c.text, "所以"):
			c.doubt = unsure
		case c.party == anyAnimal, stanceWords.has(c.text, "talk"), last.doubt == mere && c.rest == "" && c.party != theOwner && !c.vet, c.date > today && !untilPattern().MatchString(c.text):
			c.doubt = mere
		}
		last = *c
	}
	t.spreadHedges()
}

var (
	// comparedPattern matches a time that the present is compared with or that comes round, and so dates nothing.
	comparedPattern = pattern(`比[上昨前去]|\bthan |\bevery \w+day`)
	untilPattern    = pattern(`(?i)[吃用]到|\buntil `)
)

// spreadHedges casts doubt from a clause that is all hedge on the one that it speaks of.
func (t *turn) spreadHedges() {
	for i, c := range t.clauses {
		if !hedgePattern().MatchString(language.Key(c.text)) {
			continue
		}
		other := i - 1
		if opens := i == 0 || t.clauses[i-1].sentence != c.sentence; opens && i+1 < len(t.clauses) && t.clauses[i+1].sentence == c.sentence {
			other = i + 1
		}
		if other >= 0 {
			t.clauses[other].doubt = max(t.clauses[other].doubt, unsure)
		}
	}
}
