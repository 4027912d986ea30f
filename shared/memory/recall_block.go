package memory

import (
	"maps"
	"slices"
	"strings"

	"petlore/shared/language"
)

// A block collects one part of a Recollection within the budgets.
type block struct {
	q        *query
	labels   *labels
	after    *block // what the model has read by then, if anything
	whole    bool   // every fact has its date, and they stand in order of date
	sections map[Layer]*section
	total    float64 // tokens
	shown    map[string]detail
	picks    []pick
}

// A detail is how much of a fact a block shows.
type detail int

const (
	absent detail = iota
	byYear
	inFull
)

// A section is the text of one layer.
type section struct {
	heading string
	lines   []string
	years   map[string][]string // the facts that share their year's line
	room    float64             // tokens
}

type pick struct {
	candidate
	layer Layer
}

func newBlock(q *query) *block {
	l := labelsFor(q.Lang)
	b := &block{q: q, labels: l, total: language.TokenShare(l.frame("")), sections: map[Layer]*section{}, shown: map[string]detail{}}
	for _, layer := range layers {
		room := budgets[layer]
		switch more := max(q.Tokens-defaultTokens, 0); layer {
		case RecentLayer, HistoryLayer:
			room += more
		case OwnerLayer:
			room += room * more / defaultTokens
		case CoreLayer: // what it has no room for is offered to the others
		}
		b.sections[layer] = &section{heading: l.Layers[layer].In(l.lang) + "\n", years: map[string][]string{}, room: float64(room)}
	}
	return b
}

// fit adds c to a layer if that has room, and the block stays within limit. It reports whether the
// model is now told of c.
func (b *block) fit(c candidate, layer Layer, limit int) bool {
	if b.shown[c.fact.ID] != absent || b.after != nil && b.after.covers(c) {
		return true
	}
	room := min(b.sections[layer].room, float64(limit)-b.total)
	if language.TokenShare(c.fact.Content) > room {
		return false
	}
	e := b.entry(c, layer)
	if e.tokens > room && c.replaced != nil {
		c.replaced = nil // better the fact without its history than not at all
		e = b.entry(c, layer)
	}
	if e.tokens > room {
		return false
	}
	b.add(e)
	return true
}

// fitAll offers each candidate to its own layer, and reports whether all of them fit.
func (b *block) fitAll(candidates []candidate, limit int) bool {
	all := true
	for _, c := range candidates {
		all = b.fit(c, c.layer(), limit) && all
	}
	return all
}

// covers reports whether the block says as much of c as the question needs.
func (b *block) covers(c candidate) bool {
	if !c.dated {
		return b.shown[c.fact.ID] != absent
	}
	return b.shown[c.fact.ID] == inFull && (c.replaced == nil || b.shown[c.replaced.ID] != absent)
}

func (b *block) force(c candidate, layer Layer) { b.add(b.entry(c, layer)) }

// An entry is a candidate as it would be written.
type entry struct {
	pick
	text   string
	year   string  // whose line it joins, or "" if it has a line of its own
	tokens float64 // with any heading that it is the first to need
}

func (b *block) entry(c candidate, layer Layer) entry {
	if c.replaced != nil && b.shown[c.replaced.ID] != absent {
		c.replaced = nil
	}
	s := b.sections[layer]
	e := entry{pick: pick{c, layer}}
	if b.whole || c.dated || c.recent || layer == OwnerLayer || !b.labels.plain(c, b.q.Now) {
		e.text = b.labels.lines(c, b.q.Now)
	} else {
		e.year, _, _ = strings.Cut(string(c.fact.Date), "-")
		e.text = " " + quoted(c.fact.Content)
		if s.years[e.year] == nil {
			e.tokens += language.TokenShare(yearLine(e.year, nil))
		}
	}
	if s.empty() {
		e.tokens += language.TokenShare(s.heading)
	}
	e.tokens += language.TokenShare(e.text)
	return e
}

func (b *block) add(e entry) {
	s := b.sections[e.layer]
	if e.year == "" {
		s.lines = append(s.lines, e.text)
		b.note(e.candidate, e.layer, inFull)
	} else {
		s.years[e.year] = append(s.years[e.year], e.text)
		b.note(e.candidate, e.layer, byYear)
	}
	s.room -= e.tokens
	b.total += e.tokens
	if e.replaced != nil {
		b.note(candidate{fact: e.replaced, reason: whyReplaced}, e.layer, inFull)
	}
	for _, f := range e.challenges {
		b.note(candidate{fact: f, reason: whyChallenge}, e.layer, inFull)
	}
}

func (b *block) note(c candidate, layer Layer, how detail) {
	b.shown[c.fact.ID] = how
	b.picks = append(b.picks, pick{c, layer})
}

func (s *section) empty() bool { return len(s.lines)+len(s.years) == 0 }

// String returns the block's text, or "" if it holds no fact.
func (b *block) String() string {
	if len(b.picks) == 0 {
		return ""
	}
	var body strings.Builder
	for _, layer := range layers {
		s := b.sections[layer]
		if s.empty() {
			continue
		}
		if b.whole && layer != CoreLayer {
			slices.Sort(s.lines)
		}
		body.WriteString(s.heading)
		for _, line := range s.lines {
			body.WriteString(line)
		}
		for _, year := range slices.Sorted(maps.Keys(s.years)) {
			body.WriteString(yearLine(year, s.years[year]))
		}
	}
	return b.labels.frame(body.String())
}
