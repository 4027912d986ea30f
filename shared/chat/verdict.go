package chat

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Urgency is the model's verdict on how urgent a message is.
type Urgency string

// The verdicts.
const (
	Routine   Urgency = "routine"
	Soon      Urgency = "soon" // a vet within a day or two
	Emergency Urgency = "emergency"
)

// urgencies are in rising order.
var urgencies = []Urgency{Routine, Soon, Emergency}

// longestTag is how many bytes are held back, at most, to see how a tag ends.
const longestTag = 64

var (
	wholeTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(<urgency>[^<>]*</\w*>|</urgency>|</?record ?/?>)`)
	})
	// brokenTag is what a weak model, or a reply that broke off, leaves of one.
	brokenTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^</?urgency[>:=" ]*(emergency|soon|routine)?["/]*>?`)
	})
)

// A verdictFilter takes the verdict's tag and <record/> out of a reply, wherever they
// stand, along with the space at either end. How the reply is cut up makes no difference.
type verdictFilter struct {
	onVerdict func(Urgency)
	onRecord  func()
	onText    func(string)

	held    string // may turn out to be a tag
	space   []byte // waits until text follows it
	started bool
}

func (f *verdictFilter) write(piece string) { f.held = f.scan(f.held+piece, false) }

// close marks the end of the reply.
func (f *verdictFilter) close() { f.held = f.scan(f.held, true) }

// scan passes s on, and returns its end if that cannot be judged before more comes.
func (f *verdictFilter) scan(s string, last bool) string {
	for {
		before, _, _ := strings.Cut(s, "<")
		f.pass(before)
		if s = s[len(before):]; s == "" {
			return ""
		}
		window := s[:min(len(s), longestTag)]
		tag := wholeTag().FindString(window)
		if tag == "" {
			if !last && len(window) < longestTag && mayOpenTag(window) {
				return s
			}
			tag = brokenTag().FindString(window)
		}
		if tag == "" {
			f.pass("<")
		}
		if i := slices.IndexFunc(urgencies, func(u Urgency) bool { return strings.Contains(strings.ToLower(tag), string(u)) }); i >= 0 {
			f.onVerdict(urgencies[i])
		} else if strings.HasPrefix(strings.ToLower(tag), "<record") {
			f.onRecord()
		}
		s = s[max(len(tag), 1):]
	}
}

func mayOpenTag(s string) bool {
	name := strings.ToLower(strings.TrimPrefix(s[1:], "/"))
	const verdict, flag = "urgency", "record /"
	return strings.HasPrefix(name, verdict[:min(len(name), len(verdict))]) || name == flag[:min(len(name), len(flag))] || name == "record/"
}

func (f *verdictFilter) pass(text string) {
	if !f.started {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	words := strings.TrimRightFunc(text, unicode.IsSpace)
	if words != "" {
		f.onText(string(f.space) + words)
		f.space, f.started = nil, true
	}
	f.space = append(f.space, text[len(words):]...)
}
