package memory

import (
	"cmp"
	"math"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/language"
)

const (
	unusedDays  = 90 // after which a faded fact is archived
	maxCompared = 32 // stronger facts that a weak one is compared with
)

// Tidy archives the facts whose time has come, and merges faded facts into
// stronger ones that say as much. It makes at most limit changes and reports
// whether it reached that limit. It deletes nothing and never touches a slot.
func (d *Draft) Tidy(limit int) (more bool) {
	for _, f := range d.where((*Fact).tidiable) {
		if at, ok := f.archivedAt(); ok && d.now.After(at) && limit > 0 {
			d.archive(Archive, *f, "")
			limit--
		}
	}
	return limit == 0 || d.mergeFaded(limit)
}

// NextTidy returns the first moment at which Tidy could have something to do if
// nothing changes meanwhile, or zero for never. It assumes Tidy has just finished.
func (d *Draft) NextTidy() (next time.Time) {
	consider := func(at time.Time) {
		if next.IsZero() || at.Before(next) {
			next = at
		}
	}
	for _, f := range d.where((*Fact).tidiable) {
		if at, ok := f.archivedAt(); ok {
			consider(at)
		}
		if f.fades() && f.fadedAt().After(d.now) {
			consider(f.fadedAt())
		}
	}
	return next
}

// TouchedAt returns when f was last stated, changed or recalled as a match.
func (f *Fact) TouchedAt() time.Time { return latest(f.RenewedAt, f.UpdatedAt, f.MentionedAt) }

// tidiable leaves out pending facts, which only the owner may settle.
func (f *Fact) tidiable() bool { return f.Status == Active && f.Slot == "" }

// archivedAt returns the moment after which f is archived, if there is one. A
// fact about a day yet to come is in use until then.
func (f *Fact) archivedAt() (time.Time, bool) {
	if !f.fades() {
		return f.ValidUntil, !f.ValidUntil.IsZero()
	}
	unused := latest(f.TouchedAt(), f.Date.Start(time.UTC)).AddDate(0, 0, unusedDays)
	return latest(f.fadedAt(), unused), true
}

// fadedAt solves Score for the moment it falls to fadedScore.
func (f *Fact) fadedAt() time.Time {
	days := decayDays * math.Log(max(f.Score(f.RenewedAt)/fadedScore, 1))
	return f.RenewedAt.Add(time.Duration(days * float64(24*time.Hour)))
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func (d *Draft) archive(action Action, f Fact, cause string) {
	f.Status = Archived
	if action == Merge {
		f.OutdatedReason = Merge
	}
	d.save(action, f, cause)
}

// mergeFaded goes through the facts from the strongest down, and looks each
// faded one up among those it has kept.
func (d *Draft) mergeFaded(limit int) (more bool) {
	var facts []*wordedFact
	for _, f := range d.where((*Fact).tidiable) {
		facts = append(facts, &wordedFact{f, f.Score(d.now), wordsOf(f.Content)})
	}
	slices.SortFunc(facts, func(a, b *wordedFact) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.ID, a.ID)) })

	kept := mergeIndex{}
	for _, f := range facts {
		stronger := kept.duplicateOf(f)
		if stronger == nil {
			kept.add(f)
			continue
		}
		d.archive(Merge, *f.Fact, stronger.ID)
		if limit--; limit == 0 {
			return true
		}
	}
	return false
}

type wordedFact struct {
	*Fact
	score float64
	words []string
}

// wordsOf returns the terms that any duplicate of a text has too, which pairs of
// Chinese characters are not.
func wordsOf(text string) []string {
	words := slices.DeleteFunc(language.Terms(text), func(term string) bool {
		first, size := utf8.DecodeRuneInString(term)
		return unicode.Is(unicode.Han, first) && size < len(term)
	})
	slices.Sort(words)
	return slices.Compact(words)
}

// mergeIndex holds the strongest facts that have each word.
type mergeIndex map[mergeKey][]*wordedFact

// mergeKey is a word among the facts that could be duplicates of each other.
type mergeKey struct {
	category Category
	scene    language.Scene
	day      civil.Date // of an episode
	word     string
}

func (f *wordedFact) key(word string) mergeKey {
	if f.episodic() {
		return mergeKey{f.Category, f.Scene, f.Date, word}
	}
	return mergeKey{f.Category, f.Scene, "", word}
}

func (x mergeIndex) add(f *wordedFact) {
	for _, word := range f.words {
		if key := f.key(word); len(x[key]) < maxCompared {
			x[key] = append(x[key], f)
		}
	}
}

// duplicateOf returns the fact that f merges into, or nil. That fact has every
// word of f, so it is among those with the rarest.
func (x mergeIndex) duplicateOf(f *wordedFact) *Fact {
	if f.score > fadedScore || len(f.words) == 0 {
		return nil
	}
	rarest := slices.MinFunc(f.words, func(a, b string) int { return len(x[f.key(a)]) - len(x[f.key(b)]) })
	for _, other := range x[f.key(rarest)] {
		lacks := func(word string) bool { return !slices.Contains(other.words, word) }
		if !slices.ContainsFunc(f.words, lacks) && f.mergesInto(other.Fact) {
			return other.Fact
		}
	}
	return nil
}

// mergesInto reports whether nothing is lost if only the stronger fact is kept.
// A fact that was changed after that one stays, or undoing a merge would not last.
func (f *Fact) mergesInto(stronger *Fact) bool {
	restored := f.Version > 1 && f.UpdatedAt.After(stronger.UpdatedAt)
	return !restored && stronger.Source.weight() >= f.Source.weight() &&
		!stronger.ValidUntil.Before(f.ValidUntil) && language.Covers(stronger.Content, f.Content)
}
