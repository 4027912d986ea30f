package language

import (
	"slices"
	"strings"
)

// A Cue is a turn of phrase that changes how a text is to be taken.
type Cue uint8

// The cues. Each has its list under words/cues.
const (
	Hedge        Cue = iota // 好像, "maybe"
	Hypothetical            // 如果, "what if"
	Negation                // 没, "never"
	Past                    // 以前, "last time"
	Reference               // 上次说的, "I told you"
	Distress                // 好担心, "I'm scared"
	Remember                // 记住, "keep in mind"
	Correction              // 不对, "actually"
	Giving                  // 喂, "inject"
	JustNow                 // 刚, "just gave"
	future                  // 打算, "going to"
	visit                   // 复查, "appointment"
	done                    // 了, "was"
)

var (
	cueWords = [...]*Lexicon{
		Hedge:        embeddedLexicon("cues/hedge"),
		Hypothetical: embeddedLexicon("cues/hypothetical"),
		Negation:     embeddedLexicon("cues/negation"),
		Past:         embeddedLexicon("cues/past"),
		Reference:    embeddedLexicon("cues/reference"),
		Distress:     embeddedLexicon("cues/distress"),
		Remember:     embeddedLexicon("cues/remember"),
		Correction:   embeddedLexicon("cues/correction"),
		Giving:       embeddedLexicon("cues/giving"),
		JustNow:      embeddedLexicon("cues/justnow"),
		future:       embeddedLexicon("cues/future"),
		visit:        embeddedLexicon("cues/visit"),
		done:         embeddedLexicon("cues/done"),
	}
	questionWords = embeddedLexicon("question")
	fillerWords   = embeddedLexicon("filler")
	answerWords   = embeddedLexicon("answer")
)

// In reports whether the cue occurs anywhere in text. Pass a clause to learn what it applies to.
func (c Cue) In(text string) bool { return len(c.Find(text)) > 0 }

// Find returns the cue's words in text, for a reader that must know what stands before and after them.
func (c Cue) Find(text string) []Match { return cueWords[c].Find(text) }

// IsQuestion reports whether any part of text asks something, with or without a question mark.
func IsQuestion(text string) bool {
	for _, clause := range Clauses(text) {
		for _, m := range questionWords.Find(clause) {
			if m.Group == "anywhere" ||
				m.Group == "opening" && IsFiller(clause[:m.Start]) ||
				m.Group == "closing" && !hasWords(clause[m.End:]) {
				return true
			}
		}
	}
	return false
}

// IsFiller reports whether text holds nothing but acknowledgements, thanks, greetings, punctuation
// and emoji. A yes or a no is not filler.
func IsFiller(text string) bool { return consistsOf(text, fillerWords.Find(text)) }

// An Answer is how a reply to a yes-or-no question opens.
type Answer uint8

// The answers. NoAnswer is a reply that says something else.
const (
	NoAnswer Answer = iota
	Yes
	No
	DontKnow
)

// ReadAnswer reads the first clause of a reply that is more than an interjection. It counts only if
// it is an answer and nothing else: 对鸡肉过敏 is no Yes, and 不吃饭 is no No.
func ReadAnswer(text string) Answer {
	answer := NoAnswer
	for _, clause := range Clauses(text) {
		matches := answerWords.Find(clause)
		has := func(group string) bool {
			return slices.ContainsFunc(matches, func(m Match) bool { return m.Group == group })
		}
		switch {
		case IsQuestion(clause):
			return NoAnswer
		case strings.HasPrefix(Fold(clause), "yes ") && !Negation.In(clause) && !has("no"):
			return Yes // unlike 对 and "no", it opens nothing but an answer
		case !consistsOf(clause, matches):
			return NoAnswer
		case has("unknown"):
			return DontKnow
		case has("no"):
			return No
		case has("yes"):
			return Yes
		case has("grunt"):
			answer = Yes
		}
	}
	return answer
}

// BareAnswer reads a reply that is one answer from end to end. 是的，它还过敏 and "yes, keep it" open
// with a yes, but are NoAnswer.
func BareAnswer(text string) Answer {
	answer := NoAnswer
	for _, clause := range Clauses(text) {
		a := ReadAnswer(clause)
		if IsQuestion(clause) || !consistsOf(clause, answerWords.Find(clause)) || a != NoAnswer && answer != NoAnswer && a != answer {
			return NoAnswer
		}
		answer = max(answer, a)
	}
	return answer
}

// consistsOf reports whether text has no words outside the matches.
func consistsOf(text string, matches []Match) bool {
	at := 0
	for _, m := range matches {
		if m.Start > at && hasWords(text[at:m.Start]) {
			return false
		}
		at = m.End
	}
	return !hasWords(text[at:])
}

func hasWords(text string) bool { return Key(text) != "" }
