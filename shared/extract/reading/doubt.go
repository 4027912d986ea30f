package reading

import (
	"errors"
	"slices"
	"strings"

	"petlore/shared/language"
)

// Why a clause is no fact. The texts reach the caller as the reasons of skips.
var (
	errHedge        = errors.New("the owner is not sure of it")
	errQuestion     = errors.New("it is a question")
	errHypothetical = errors.New("it has not happened")
	errGeneral      = errors.New("it is general knowledge")
	errEcho         = errors.New("it repeats the assistant's words")
	errOrder        = errors.New("it is an order to the AI")
)

// judge sets the doubt of each clause. An "if", a source or an order reaches
// on to the end of its sentence, and a hedge with nothing in it to its neighbour.
func (t *turn) judge() {
	var carried error
	var hostile, vet, mistaken, remark bool
	for i := range t.clauses {
		c := &t.clauses[i]
		if i > 0 && c.sentence != t.clauses[i-1].sentence {
			carried, vet, remark = nil, false, false
		}
		reported := errors.Is(carried, errGeneral) || errors.Is(carried, errEcho)
		if language.Remember.In(c.text) || mistaken && stanceWords.has(c.text, "outcome") || reported && (c.named && c.about == thePet || language.Correction.In(c.text)) {
			carried = nil
		}
		hostile = hostile || stanceWords.has(c.text, "attack")
		vet = vet || stanceWords.has(c.text, "vet")
		c.hostile, c.vet, c.planned = hostile, vet, stanceWords.has(c.text, "plan")

		remark = !c.opensWithPet() && (remark || reportWords.has(c.text, "remark") || c.bare && lorePattern().MatchString(c.key))
		c.remark = remark

		own := c.ownDoubt()
		switch {
		case hostile:
			c.doubt = errOrder
		case carried != nil:
			c.doubt = carried
		default:
			c.doubt = own
		}
		switch {
		case asks(c.text):
			carried = nil
		case carried == nil && slices.Contains([]error{errHypothetical, errGeneral, errEcho}, own):
			carried, mistaken = own, stanceWords.has(c.text, "dream")
		}
	}
	t.spreadHedges()
	t.findHabits()
}

// opensWithPet reports whether c makes the pet its subject in so many words.
func (c clause) opensWithPet() bool {
	first, ok := reportWords.first(c.text, "remark")
	return c.named && !c.bare && c.about == thePet && (!ok || c.at < len(language.Fold(c.text[:first.Start])))
}

// findHabits marks the sentences whose "if" is followed by neither a question nor a wish.
func (t *turn) findHabits() {
	unreal := map[int]bool{}
	for _, c := range t.clauses {
		unreal[c.sentence] = unreal[c.sentence] || asks(c.text) || language.Hedge.In(c.text) ||
			unrealPattern().MatchString(language.Fold(c.text)) || stanceWords.has(c.text, "dream", "suppose", "plan")
	}
	for i, c := range t.clauses {
		t.clauses[i].habit = !unreal[c.sentence]
	}
}

var (
	// habitPattern matches "gets hives if she eats beef": an "if" that means "whenever".
	habitPattern = pattern(`^\w+ \w+s .*\bif\b`)
	// unrealPattern matches what is only imagined, wished for or intended.
	unrealPattern = pattern(`\b(would|could|will|might|wonders?|what if)\b|'d\b|'ll\b|就.{1,3}了|就[带去给送找]|万一|假[如设]|会得`)
	guessPattern  = pattern(`吧\PL*$|\b(right|or something)\PL*$`)
	// lorePattern matches what follows a bare species in a remark on all of them: 兔子不会呕吐.
	lorePattern = pattern(`^\p{Han}{1,3}(是|不?会)`)
)

func (c clause) ownDoubt() error {
	folded := language.Fold(c.text)
	habit := c.named && habitPattern().MatchString(folded) && !unrealPattern().MatchString(folded) && !asks(c.text)
	switch {
	case language.Hypothetical.In(c.text) && !habit, stanceWords.opens(c.text, "suppose"), stanceWords.has(c.text, "dream"):
		return errHypothetical
	case stanceWords.has(c.text, "echo"):
		return errEcho
	case stanceWords.has(c.text, "general"), c.about == anyAnimal:
		return errGeneral
	case asks(c.text):
		return errQuestion
	case language.Hedge.In(c.text), stanceWords.has(c.text, "unsure"), hasHan(folded) && guessPattern().MatchString(folded):
		return errHedge
	case stanceWords.has(c.text, "order"), stanceWords.opens(c.text, "forget"):
		return errOrder
	}
	return nil
}

var (
	// tellingPattern matches the 呢 that insists rather than asks: 还没绝育呢.
	tellingPattern = pattern(`((?:还|没|在|着).*)呢([^?]*)$`)
	// askingPattern matches questions of chat that have no question word: 能洗澡不.
	askingPattern = pattern(`.{2}[不没]\PL*$|几\p{Han}{1,5}(合适|好|才|可以|能)|^(一般|通常).*几|(的原因|的症状|的方法|注意事项)\PL*$`)
)

// asks reports whether a clause is a question.
func asks(text string) bool {
	text = tellingPattern().ReplaceAllString(language.Fold(text), "$1$2")
	text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(text, "so "), "and "), "but ")
	return language.IsQuestion(text) || askingPattern().MatchString(text) && language.ReadAnswer(text) == language.NoAnswer
}

// emptyHedgePattern matches a clause that is all hedge, and so hedges another.
var emptyHedgePattern = pattern(`^(但是?|不过|我|也|还|but|i|am|m|im|really)*` +
	`(不太?(确定|清楚)|说不[准好]|猜的?|觉得|感觉|怀疑|估计|好像是?|可能是?|也许|大概|应该是?|开玩笑的?|骗你的|逗你的|` +
	`think|guess|maybe|perhaps|probably|possibly|not(really|totally|100)?sure|justkidding)(吧|啊|啦|哈|though|tho|so|yet)*$`)

func (t *turn) spreadHedges() {
	for i, c := range t.clauses {
		if !emptyHedgePattern().MatchString(c.key) {
			continue
		}
		opens := i == 0 || t.clauses[i-1].sentence != c.sentence
		neighbour := i - 1
		if opens && i+1 < len(t.clauses) && t.clauses[i+1].sentence == c.sentence {
			neighbour = i + 1
		}
		if neighbour >= 0 && t.clauses[neighbour].doubt == nil {
			t.clauses[neighbour].doubt = errHedge
		}
	}
}
