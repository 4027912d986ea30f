package memory

import (
	"maps"
	"slices"
	"strings"

	"petlore/shared/language"
)

// A block collects the text of a Recollection within the budgets.
type block struct {
	q        *query
	labels   *labels
	whole    bool // every fact has its date, and they stand in order of date
	sections map[Layer]*section
	total    float64 // tokens
	shown    map[string]bool
	picks    []pick
}

// A section is the text of one layer.
type section struct {
	heading string
	lines   []blockLine
	years   map[string][]string // the facts that share their year's line
	room    float64             // tokens
}

type blockLine struct {
	text     string
	standing bool // it is there whatever is asked
}

type pick struct {
	candidate
	layer Layer
}

func newBlock(q *query, whole bool) *block {
	l := labelsFor(q.Lang)
	b := &block{q: q, labels: l, whole: whole, total: language.TokenShare(l.frame("")), sections: map[Layer]*section{}, shown: map[string]bool{}}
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

// fit adds c to a layer if that has room, and the block stays within limit. It reports whether c is
// now in the block.
func (b *block) fit(c candidate, layer Layer, limit int) bool {
	room := min(b.sections[layer].room, float64(limit)-b.total)
	if b.shown[c.fact.ID] || language.TokenShare(c.fact.Content) > room {
		return b.shown[c.fact.ID]
	}
	e := b.entry(c, layer)
	if e.tokens > room && c.replaced != nil {
		c.replaced = nil // better the fact without its history than not at all
		e = b.entry(c, layer)
	}
	if e.tokens <= room {
		b.add(e)
	}
	return b.shown[c.fact.ID]
}

func (b *block) force(c candidate, layer Layer) { b.add(b.entry(c, layer)) }

// An entry is a candidate as it would be written.
type entry struct {
	pick
	section *section // where it is written
	text    string
	year    string  // whose line it joins, or "" if it has a line of its own
	tokens  float64 // with any heading that it is the first to need
}

func (b *block) entry(c candidate, layer Layer) entry {
	if c.replaced != nil && b.shown[c.replaced.ID] {
		c.replaced = nil
	}
	s := b.sections[layer]
	if b.whole && c.reason == whyStrong {
		s = b.sections[c.layer()] // which facts are the strongest changes with each mention
	}
	e := entry{pick: pick{c, layer}, section: s}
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
	if s := e.section; e.year == "" {
		always := e.reason == whySafety || e.reason == whySlot
		s.lines = append(s.lines, blockLine{e.text, always || b.whole && e.layer != OwnerLayer && e.fact.Status != Outdated})
	} else {
		s.years[e.year] = append(s.years[e.year], e.text)
	}
	b.sections[e.layer].room -= e.tokens
	b.total += e.tokens
	b.note(e.candidate, e.layer)
	if e.replaced != nil {
		b.note(candidate{fact: e.replaced, reason: whyReplaced}, e.layer)
	}
	for _, f := range e.challenges {
		b.note(candidate{fact: f, reason: whyChallenge}, e.layer)
	}
}

func (b *block) note(c candidate, layer Layer) {
	b.shown[c.fact.ID] = true
	b.picks = append(b.picks, pick{c, layer})
}

func (b *block) recollection() Recollection {
	if len(b.picks) == 0 {
		return Recollection{}
	}
	slices.SortStableFunc(b.picks, func(x, y pick) int { return slices.Index(layers, x.layer) - slices.Index(layers, y.layer) })
	memories := make([]Recalled, len(b.picks))
	matches := shortlist{Limit: maxMatches}
	for i, p := range b.picks {
		memories[i] = Recalled{Fact: *p.fact, Layer: p.layer, Why: b.labels.why(p.candidate, b.q)}
		if p.evidence.convincing() {
			matches.Add(i, p.evidence.relevance())
		}
	}
	for _, i := range matches.Positions() {
		memories[i].Match = true
	}
	if b.whole {
		for _, layer := range []Layer{RecentLayer, HistoryLayer} {
			slices.SortFunc(b.sections[layer].lines, func(x, y blockLine) int { return strings.Compare(x.text, y.text) })
		}
	}
	context := b.write(func(blockLine) bool { return true })
	return Recollection{
		Context: context, Tokens: language.Tokens(context), Memories: memories,
		Standing: b.write(func(l blockLine) bool { return l.standing }),
		Asked:    b.write(func(l blockLine) bool { return !l.standing }),
	}
}

func (s *section) empty() bool { return len(s.lines)+len(s.years) == 0 }

// write returns a block of the lines that keep accepts, or "" if there are none.
func (b *block) write(keep func(blockLine) bool) string {
	var body strings.Builder
	for _, layer := range layers {
		s := b.sections[layer]
		lines, heading := slices.Clip(s.lines), s.heading
		for _, year := range slices.Sorted(maps.Keys(s.years)) {
			lines = append(lines, blockLine{text: yearLine(year, s.years[year])})
		}
		for _, l := range lines {
			if keep(l) {
				body.WriteString(heading)
				body.WriteString(l.text)
				heading = ""
			}
		}
	}
	if body.Len() == 0 {
		return ""
	}
	return b.labels.frame(body.String())
}
