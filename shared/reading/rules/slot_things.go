package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"petlore/shared/language"
	"petlore/shared/memory"
)

// This file finds the things that a text names, and parts one that names several.

// A statement is a text that says one thing of a slot.
type statement struct {
	slot memory.Slot
	text string
}

// holds reports whether clause i says something of r's slot that is worth a fact of its own.
func (t parsed) holds(r slotReader, i int) bool {
	s := t.stance(r, i)
	return s == states || s == deniesSome && (r.slot == memory.Allergy || r.slot == memory.Medication) && r.things(t.clauses[i]) != nil
}

// statements parts content before each clause that states something new, and
// then at the things that such a clause lists.
func (t parsed) statements(content string) []statement {
	type head struct {
		slotReader
		slotClause
	}
	var heads []head
	for i, c := range t.clauses {
		slotReaders := t.slotReaders()
		at := slices.IndexFunc(slotReaders, func(r slotReader) bool { return t.holds(r, i) })
		if at < 0 && t.hint == memory.Allergy && len(t.clauses) == 1 {
			at = 0 // a bare list
		}
		if at >= 0 && !slices.ContainsFunc(heads, func(h head) bool {
			return h.slot == slotReaders[at].slot && (h.things(c) == nil || h.things(h.slotClause) == nil)
		}) {
			heads = append(heads, head{slotReaders[at], c})
		}
	}
	var all []statement
	for i, h := range heads {
		before, after := "", content[h.to:]
		if i == 0 {
			before = content[:h.from]
		}
		if i+1 < len(heads) {
			after = content[h.to:heads[i+1].from]
		}
		var curve []statement // 血糖8点18.2，|12点3.4
		if things := h.things(h.slotClause); h.slot == memory.Measurement && len(things) == 1 {
			for _, point := range language.Clauses(after) {
				if name := h.text[things[0].from:things[0].to]; isFurther(name, point) && slotOf(renamed(name, point)) == h.slot {
					curve, after = append(curve, statement{h.slot, renamed(name, point)}), strings.Replace(after, point, "", 1)
				} else if len(nameWords().Find(point)) > 0 {
					break
				}
			}
		}
		for _, text := range h.each(h.slot, h.things(h.slotClause), before, after) {
			all = append(all, statement{h.slot, text})
		}
		all = append(all, curve...)
		if h.slot == memory.Medication && t.hint == "" && len(h.negations) == 0 && !h.has("checked", "stopped") {
			for _, reason := range h.conditions() { // "for arthritis"
				all = append(all, statement{memory.ChronicDisease, h.text[reason.from:reason.to]})
			}
		}
	}
	return all
}

var (
	andPattern = anyCase(`\s*(?:[、，/&+]|,? ?\band\b|,|[和跟与與]|以?及|[还還]有)\s*`)
	// bothPattern matches the one word for both kinds of deworming.
	bothPattern = anyCase(`[体體]?([内內])(?:和|、)?[体體]?外同?|internal and external`)
)

// each rewrites c once for each of its things. before and after are the text around it.
func (c slotClause) each(slot memory.Slot, things []span, before, after string) []string {
	if m := bothPattern().FindStringSubmatch(c.text); m != nil && slot == memory.DewormDate {
		halves := map[string][2]string{"内": {"体内", "体外"}, "內": {"體內", "體外"}, "": {"internal", "external"}}[m[1]]
		return []string{before + strings.Replace(c.text, m[0], halves[0], 1) + after, before + strings.Replace(c.text, m[0], halves[1], 1) + after}
	}
	whole := []string{before + c.text + after}
	if len(things) <= 1 {
		return whole
	}
	// A plain list shares the words around it. Things with figures of their own are cut apart.
	listed := slot != memory.Measurement && (slot != memory.Medication || len(c.amounts) == 0)
	var texts, cut []string
	from, lead, rest := 0, c.text[:things[0].from], strings.TrimPrefix(c.text[things[len(things)-1].to:], "都")
	for i, thing := range things {
		texts = append(texts, before+lead+c.text[thing.from:thing.to]+rest+after)
		if i == 0 {
			continue
		}
		end := things[i-1].to
		joint := andPattern().FindStringIndex(c.text[end:thing.from])
		if joint == nil && slot != memory.Measurement && (slot != memory.Allergy || end != thing.from) { // 鱼虾 needs no "and"
			return whole
		} else if joint == nil {
			joint = []int{thing.from - end, thing.from - end}
		}
		listed = listed && c.bare(end, thing.from)
		cut, from = append(cut, c.text[from:end+joint[0]]), end+joint[1]
	}
	switch {
	case listed:
		return texts
	case slot == memory.Measurement || slot == memory.Medication:
		cut[0] = before + cut[0]
		return append(cut, c.text[from:]+after)
	}
	return whole
}

func noThings(slotClause) []span { return nil }

// framePattern matches the ways of putting allergens that mark where they begin.
var framePattern = anyCase(`[对對].+(?:[过過]敏|不耐)|(?:allergic|allergy|intolerant|sensitivity|reaction) to .+|(?:[过過]敏[原源史]?|allerg\w+)(?:的?是|有|[为為]|[:：]| is| are).+`)

// allergens returns the names in a plain list where the wording marks one, and
// else the common allergens.
func (c slotClause) allergens() []span {
	var found []span
	if at := framePattern().FindStringIndex(c.text); at != nil {
		for _, name := range language.AllergensNamed(strings.NewReplacer("不再", "", "不过", "过", "不過", "過").Replace(c.text[at[0]:at[1]])) {
			from := at[0] + strings.Index(c.text[at[0]:], name)
			if from < at[0] || !isName(name) || found != nil && language.Key(andPattern().ReplaceAllString(c.text[at[0]:from], "")) != "" {
				return commonAllergens(c.text)
			}
			found, at[0] = append(found, span{from, from + len(name)}), from+len(name)
		}
		return found
	}
	return commonAllergens(c.text)
}

func commonAllergens(text string) []span {
	var found []span
	for _, m := range language.FindAllergens(text) {
		found = append(found, span{m.Start, m.End})
	}
	return slices.Compact(found)
}

// goesOnListing reports whether only a comma parts c from the allergens in last: 对鸡肉，牛肉过敏.
func (c slotClause) goesOnListing(last slotClause) bool {
	const longest = 300 // bytes; it keeps reading linear
	if len(last.text) > longest || len(last.named("allergy")) == 0 && !strings.ContainsAny(last.text, "对對") || len(c.negations)+len(last.negations) > 0 {
		return false
	}
	before, listed := commonAllergens(last.text), commonAllergens(c.text)
	if before == nil || listed == nil || language.Key(last.text[before[len(before)-1].to:]) != "" {
		return false
	}
	return language.Key(andPattern().ReplaceAllString(c.text[:listed[0].from], "")) == "" && c.bare(listed[len(listed)-1].to, len(c.text))
}

// isName reports whether text is short and has none of the words of a sentence.
func isName(text string) bool {
	const mostWords, mostCharacters = 2, 8
	return text != "" && len(strings.Fields(text)) <= mostWords && (!strings.ContainsFunc(text, isHan) || utf8.RuneCountInString(text) <= mostCharacters) &&
		!strings.ContainsAny(text, "的了是有吃") && !language.Negation.In(text) && !language.Hedge.In(text) && language.ReadAnswer(text) == language.NoAnswer &&
		!slices.ContainsFunc(slotWords().Find(text), func(m language.Match) bool { return utf8.RuneCountInString(m.Word) > 1 })
}

// onlyName returns what c holds before any amount, if that is just a name.
func (c slotClause) onlyName() string {
	name := c.text
	if i := slices.IndexFunc(c.amounts, func(a language.Amount) bool { return a.Unit != "" }); i >= 0 {
		name = name[:c.amounts[i].Start]
	}
	if name = strings.TrimFunc(name, isMark); isName(name) && !andPattern().MatchString(name) {
		return name
	}
	return ""
}

// stemPattern matches the rest of a name that a listed word only ends: 阿替|洛尔, "liver| pills".
var stemPattern = anyCase(`(?:^|[\PL` + notInNames + `])([^\P{Han}` + notInNames + `]{1,4}|[a-z]+ )$`)

const notInNames = "吃用喂餵打滴涂塗服了的是着著过過在有和跟把片粒颗顆针針次天周週月年晚点點些种種加换換成开開给給靠始停要得就都也还還它他她牠出诊診患"

// listedNames returns the particular names of a group, each with the words that complete it.
func (c slotClause) listedNames(group string) []span {
	var found []span
	for _, m := range c.named(group) {
		s, last := span{m.Start, m.End}, len(found)-1
		stem := slices.ContainsFunc(c.named("stem"), func(stem language.Match) bool { return stem.Start == m.Start })
		if at := stemPattern().FindStringSubmatchIndex(c.text[:m.Start]); stem && at != nil && len(c.substance(at[2], at[3])) > 0 && !slotWords().Has(c.text[at[2]:at[3]], "fussy") {
			s.from = at[2]
		}
		switch {
		case s.from == m.Start && !c.particular(m) && !strings.ContainsFunc(m.Word, isHan): // Apoquel| tablet
		case last >= 0 && strings.TrimSpace(c.text[found[last].to:max(found[last].to, s.from)]) == "": // 妥布霉素|眼药水
			found[last].to = s.to
		case s.from < m.Start || c.particular(m):
			found = append(found, s)
		}
	}
	return found
}

func (c slotClause) medicines() []span { return c.listedNames("medication") }

// chronicPattern matches any illness that is called chronic.
var chronicPattern = anyCase(`慢性\p{Han}{1,4}?(?:炎|病|衰竭?|不全)|\bchronic (?:\w+itis|\w+ (?:disease|failure))`)

func (c slotClause) conditions() []span {
	found := c.listedNames("chronic_disease")
	if at := chronicPattern().FindStringIndex(c.text); at != nil && !strings.Contains(c.text[at[0]:at[1]], "疾病") {
		found = append(slices.DeleteFunc(found, func(s span) bool { return s.from < at[1] && at[0] < s.to }), span{at[0], at[1]})
		slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	}
	return found
}

func (c slotClause) vaccines() []span { return c.oneOfEach(careKinds[memory.VaccineDate]) }

func (c slotClause) dewormers() []span { return c.oneOfEach(careKinds[memory.DewormDate]) }

// oneOfEach returns the first name of each kind of care, and every name of another kind.
func (c slotClause) oneOfEach(kinds []string) []span {
	var found []span
	seen := map[string]bool{}
	for _, m := range c.named(kinds...) {
		if s := (span{m.Start, m.End}); (!seen[m.Group] || memory.Kind(m.Group) == memory.OtherVaccine) && !slices.Contains(found, s) {
			found = append(found, s)
		}
		seen[m.Group] = true
	}
	return found
}

// measured returns the names of the measurements that c gives a figure for.
func (c slotClause) measured() []span {
	var found []span
	for _, m := range c.named("measurement") {
		if _, ok := c.figure(span{m.Start, m.End}); ok {
			found = append(found, span{m.Start, m.End})
		}
	}
	return found
}
