package reading

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
)

const (
	maxConfidence = 100
	maxImportance = 5
)

// Candidate is a fact as a model, a rule or a tool proposes it. Only the first
// five fields are required, and none is trusted.
type Candidate struct {
	Quote      string   `json:"quote"`
	Subject    string   `json:"subject"`
	Category   string   `json:"category"`
	Content    string   `json:"content"`
	Confidence int      `json:"confidence"`
	Action     string   `json:"action,omitempty"`
	Target     string   `json:"target,omitempty"` // m1 is the first of Passage.Known
	Slot       string   `json:"slot,omitempty"`
	Date       string   `json:"date,omitempty"`
	Importance int      `json:"importance,omitempty"`
	Source     string   `json:"source,omitempty"`
	Cues       []string `json:"cues,omitempty"`
}

// givePetID ends the reason for a skip that the caller can put right.
const givePetID = "; send it with the petId of the pet it is about"

var (
	errNoContent     = errors.New("it has no content")
	errTooLong       = fmt.Errorf("it is over the limit of %d characters", memory.MaxContent)
	errConfidence    = fmt.Errorf("its confidence is under %d", memory.MinConfidence)
	errCategory      = errors.New("its category is unknown")
	errNoPet         = errors.New("the conversation has no pet" + givePetID)
	errNoQuote       = errors.New("its quote is not in what the owner wrote")
	errNotPet        = errors.New("it is not about this pet")
	errOtherPet      = fmt.Errorf("%w but another of the owner's"+givePetID, errNotPet)
	errNotOwner      = errors.New("it is not about the owner")
	errUnsupported   = errors.New("the owner's words do not say it")
	errDenied        = errors.New("the owner's words deny it")
	errAnswerIsRuled = errors.New("the answer was read against its question instead")
)

// Check is the one gate for facts from a model, a rule or a tool. It finds the
// quote in the owner's words and judges the whole clauses around it. Where the
// content strays from those words, they take its place. The error's text is the
// reason for skipping c, and holds none of c.
func (p Passage) Check(c Candidate) (Finding, error) { return p.reader().check(c) }

func (r *reader) check(c Candidate) (Finding, error) {
	category := c.category()
	switch {
	case blank(c.Content):
		return Finding{}, errNoContent
	case utf8.RuneCountInString(c.Content) > memory.MaxContent:
		return Finding{}, errTooLong
	case c.Confidence < memory.MinConfidence:
		return Finding{}, errConfidence
	case category == "":
		return Finding{}, errCategory
	case category.Subject() == memory.Pet && !r.hasPet():
		return Finding{}, errNoPet
	}
	places := r.locate(c.Quote)
	if places == nil { // models like to put the pet's name where the owner wrote "he"
		c.Quote = r.withoutSubject(c.Quote, memory.Pet)
		places = r.locate(c.Quote)
	}
	if places == nil {
		c.Quote = r.longestFragment(c.Quote)
		places = r.locate(c.Quote)
	}
	var refusal error
	for _, q := range places {
		f, err := r.checkAt(q, c, category)
		if err == nil {
			return f, nil
		}
		refusal = cmp.Or(refusal, err)
	}
	return Finding{}, cmp.Or(refusal, errNoQuote)
}

var omissionPattern = pattern(`\.{3,}|[…，,；;。]+`)

// longestFragment mends a quote that leaves words out. It returns its longest
// part, or "" unless the owner wrote them all.
func (r *reader) longestFragment(quote string) string {
	const mostFragments = 4
	fragments := slices.DeleteFunc(omissionPattern().Split(quote, mostFragments), blank)
	if len(fragments) == 0 || slices.ContainsFunc(fragments, func(f string) bool { return r.locate(f) == nil }) {
		return ""
	}
	return slices.MaxFunc(fragments, func(a, b string) int { return len(a) - len(b) })
}

// A quotation is one place where a quote occurs.
type quotation struct {
	*turn
	from, to int    // the clauses it touches, to excluded
	before   string // the key of what it leaves out of the first
}

func (r *reader) locate(quote string) []quotation {
	key := language.Key(language.MaskPhones(quote))
	var found []quotation
	for i := range r.turns {
		t := &r.turns[i]
		for at := 0; key != ""; at += len(key) {
			skipped := strings.Index(t.key[at:], key)
			if skipped < 0 {
				break
			}
			at += skipped
			from, _ := slices.BinarySearch(t.starts, at+1)
			to, _ := slices.BinarySearch(t.starts, at+len(key))
			found = append(found, quotation{t, from - 1, to, t.key[t.starts[from-1]:at]})
		}
	}
	// 嗯 is more likely the message 嗯 than the start of another.
	whole := func(q quotation) bool { return len(q.clauses) == 1 && q.clauses[0].key == key }
	if slices.ContainsFunc(found, whole) {
		found = slices.DeleteFunc(found, func(q quotation) bool { return !whole(q) && length(quote) <= 2 })
	}
	// A quote of a word or two may occur anywhere; try the likeliest few.
	const mostPlaces = 16
	doubted := func(q quotation) bool { return q.clauses[q.from].doubt != nil }
	if len(found) > mostPlaces && slices.ContainsFunc(found, func(q quotation) bool { return !doubted(q) }) {
		found = slices.DeleteFunc(found, doubted)
	}
	return found[:min(len(found), mostPlaces)]
}

func (r *reader) checkAt(q quotation, c Candidate, category memory.Category) (Finding, error) {
	action, target := r.aim(c, category)
	e, err := r.evidence(q, category, c.Content, target)
	if err != nil {
		return Finding{}, err
	}
	content, err := e.wording(r.tidy(language.MaskPhones(c.Content), category, q.Time))
	if err != nil {
		return Finding{}, err
	}
	claim := memory.Claim{
		Category:   category,
		Content:    language.Clip(content, memory.MaxContent),
		Quote:      strings.TrimSpace(language.MaskPhones(c.Quote)),
		Cues:       slices.DeleteFunc(slices.Clone(c.Cues), blank),
		Confidence: min(c.Confidence, maxConfidence),
		Source:     memory.UserStated,
		Action:     action,
		SaidAt:     q.Time,
	}
	if c.Importance != 0 {
		claim.Importance = min(max(c.Importance, 1), maxImportance)
	}
	if target != nil {
		claim.Target = target.ID
	}
	if category.Subject() == memory.Owner {
		e.describeOwner(&claim, memory.Source(normal(c.Source)))
	} else {
		e.describePet(&claim, c)
	}
	return Finding{claim, q.index}, nil
}

// aim returns the action that c may ask for, and the known fact it is aimed at.
func (r *reader) aim(c Candidate, category memory.Category) (memory.Action, *memory.Fact) {
	action := memory.Action(normal(c.Action))
	n, err := strconv.Atoi(strings.TrimPrefix(normal(c.Target), "m"))
	if err != nil || n < 1 || n > len(r.Known) || r.Known[n-1].Category.Subject() != category.Subject() ||
		!slices.Contains([]memory.Action{memory.Update, memory.Conflict, memory.Correct}, action) {
		return memory.Append, nil
	}
	return action, &r.Known[n-1]
}

// ShortID returns the id under which a model is shown the fact at this index of Passage.Known.
func ShortID(index int) string { return "m" + strconv.Itoa(index+1) }

func (e evidence) describeOwner(claim *memory.Claim, source memory.Source) {
	claim.OthersWish = e.reports("wish")
	if source == memory.External || e.reports("hearsay") {
		claim.Source = memory.External
	} else if source == memory.Inferred {
		claim.Source = source
	}
	claim.Scene = cmp.Or(language.SceneOf(claim.Content), language.SceneOf(join(e.clauses)))
}

func (e evidence) describePet(claim *memory.Claim, c Candidate) {
	claim.Slot = e.slot(claim.Content, memory.Slot(normal(c.Slot)))
	if claim.Slot != "" {
		claim.Category = claim.Slot.Category()
	}
	main := e.closest(claim.Content)
	if claim.Slot.Safety() && claim.Unnamed() {
		claim.Content = answerWordings().Slots[claim.Slot].Yes.in(claim.Content, "")
	}
	switch source := memory.Source(normal(c.Source)); {
	case source == memory.Inferred && claim.Slot == "":
		claim.Source = source
	case main.vet && (source == memory.VetConfirmed || source == "" && claim.Category == memory.Health):
		claim.Source = memory.VetConfirmed
	}
	if episodic := claim.Category == memory.Health || claim.Category == memory.Events; episodic || !main.borrowed {
		claim.Date = main.date
	}
	// A model's own date counts only if past: left to itself, it dates everything today.
	if date, err := civil.Parse(c.Date); err == nil && claim.Date == "" && date < civil.DateOf(e.Time) {
		claim.Date = date
	}
	if claim.Slot.Safety() && claim.Date > civil.DateOf(e.Time) {
		claim.Date = "" // the end of a course is not its start
	}
}

// category returns the category that c names or comes nearest to, or "". Where
// the name is vague or not one of the subject's, the words decide.
func (c Candidate) category() memory.Category {
	name := normal(c.Category)
	nearest := categoryNames.groupOf(strings.ReplaceAll(name, "_", " "))
	category := cmp.Or(memory.Slot(name).Category(), memory.Category(nearest), memory.Category(name))
	subject := cmp.Or(subjectNamed(c.Subject), subjectNamed(name), category.Subject())
	switch {
	case subject != "" && category.Subject() == subject:
		return category
	case category.Subject() == "" && subjectNamed(name) == "" && nearest != "vague":
		return ""
	case subject == memory.Owner:
		// Some models give the speaker as the subject; the clause will show whom it is about.
		if kind, _ := ownerCategory(c.Quote); kind != "" || category.Subject() == "" {
			return kind
		}
		return category
	case category == memory.Interaction && wishesStyle(c.Quote):
		return category
	}
	return categoryOf(c.Content)
}

func subjectNamed(name string) memory.Subject {
	switch normal(name) {
	case "owner", "user", "主人", "用户":
		return memory.Owner
	case "pet", "宠物":
		return memory.Pet
	}
	return ""
}

func normal(s string) string { return language.Fold(strings.TrimSpace(s)) }
