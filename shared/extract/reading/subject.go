package reading

import (
	"slices"
	"strings"

	"petlore/shared/language"
)

// party is whom a clause is about.
type party int

const (
	nobody party = iota
	thePet
	theOwner
	otherAnimal
	otherPerson
	someAnimal // 一只猫: another, unless a model knows better
	anyAnimal  // cats in general
)

// subject is what a clause says, or takes over from earlier ones, about who is meant.
type subject struct {
	about   party
	named   bool // the clause says so itself
	at      int  // where, in its folded text
	bare    bool // by no more than a species: 狗狗
	sibling bool // the other animal is one of the owner's pets
	withPet bool // the pet takes part: 我带它去了医院
	withMe  bool // the owner takes part
	ailing  bool // the person it is about has just spoken of their own health
	minding bool // that person is seeing to the pet: 我下班回来发现
	guessed bool // about is only the likelier of the pet and someone else
}

// A mention is a word for someone, with its offsets in the folded clause.
type mention struct {
	group      string
	start, end int
}

var species = language.Species()

// attribute sets the subject of each clause and returns that of the last, which
// is where the next message starts from.
func (p Passage) attribute(clauses []clause, last subject, before string) subject {
	if last.about != otherAnimal || len(occurrences(language.Fold(before), p.PetName)) > 0 {
		last = subject{about: thePet}
	}
	animal := last.about // whom "it" stands for
	contested := false   // the other animal was named together with the pet
	for i := range clauses {
		c := &clauses[i]
		antecedent := last.about
		if last.withPet { // "my friend fed him but he is allergic"
			antecedent = thePet
		}
		c.subject = p.subjectOf(c.text, animal, antecedent)
		if !c.named {
			c.about, c.guessed = last.heir(i > 0 && clauses[i-1].sentence == c.sentence), true
		}
		switch c.about {
		case theOwner, otherPerson:
			ill := unwell(c.text) && !c.withPet && !partyWords.has(c.text, "care")
			c.ailing = c.guessed && last.ailing || !c.guessed && ill
			c.minding = c.guessed && last.minding || !c.guessed && partyWords.has(c.text, "care")
		case someAnimal:
			animal, c.guessed = someAnimal, true
		case otherAnimal:
			contested = c.guessed && contested || len(occurrences(language.Fold(c.text), p.PetName)) > 0
			c.sibling = c.sibling || c.guessed && last.sibling
			animal, c.guessed = otherAnimal, c.guessed && contested
		}
		if c.named && c.about != animal && (c.about == thePet || c.withPet) {
			animal = thePet
		}
		last = c.subject
	}
	return subject{about: animal}
}

// heir returns whom the next clause is about if it names nobody.
func (s subject) heir(sameSentence bool) party {
	if s.withPet && s.about != otherAnimal || !sameSentence && (s.about == anyAnimal || s.about == theOwner && !s.ailing) {
		return thePet
	}
	return s.about
}

// names reports whether text itself mentions the pet.
func (p Passage) names(text string) bool {
	s := p.subjectOf(text, thePet, thePet)
	return s.named && (s.about == thePet || s.withPet)
}

// subjectOf reads one clause. The first party named is the subject, unless it
// stands as an object. animal and last are what its pronouns may point back to.
func (p Passage) subjectOf(text string, animal, last party) subject {
	text = language.Fold(text)
	mentions := p.mentions(text)
	var s subject
	object := false
	const mostParties = 12 // any later ones are not what the clause is about
	mentions = mentions[:min(len(mentions), mostParties)]
	for len(mentions) > 0 {
		if mentions[0].group == "relate" {
			object, mentions = true, mentions[1:]
			continue
		}
		first := mentions[0]
		if s.about == otherPerson && saysPattern().MatchString(text[:first.start]) {
			last = otherPerson // 我朋友说她有糖尿病
		}
		who, n := p.partyAt(text, mentions, animal, last)
		pronoun := n == 1 && (first.group == "he" || first.group == "it")
		mentions = mentions[n:]
		bare := slices.Contains(species, first.group)
		s.withPet = s.withPet || who == thePet && (!bare || s.about != otherPerson) // 她给猫看病 means any cat
		s.withMe = s.withMe || who == theOwner
		switch {
		case who == nobody:
		case !s.named && (!object || who == thePet):
			s.about, s.named, s.guessed = who, true, pronoun
			s.at, s.bare, s.sibling = first.start, bare, first.group == "otherPet"
		case (who == otherAnimal || who == someAnimal) && !s.withPet && (s.about == theOwner || s.about == otherPerson):
			s.about, s.guessed = who, false // 我看到邻居的猫吐了
		}
	}
	if s.about == otherAnimal && s.withPet && togetherPattern().MatchString(text) {
		s.about = thePet
	}
	return s
}

var (
	togetherPattern = pattern(`[和跟].+都| and .+ (both|are|have)\b|^both `)
	// ownedPattern is what may stand between a person and their animal.
	ownedPattern = pattern(`^(们?(家|的|养|那|有|新|刚|了|里)+[一两]?[只条个]?\p{Han}{0,2}|(?:'s|s'|'| has an?| have an?)( \w+){0,2} ?)?$`)
	saysPattern  = pattern(`(说|\b(says?|said)( that)? )$`)
	agePattern   = pattern(`(year|month|week)s?[ -]$`)
	kinPattern   = pattern(`^(的|'s )$`)
	nearPattern  = pattern(`^(的?那?只?\p{Han}?| (\S+ ){0,3})$`)
)

// partyAt reads the party that the first mention opens, and how many mentions it spans.
func (p Passage) partyAt(text string, mentions []mention, animal, last party) (who party, n int) {
	m := mentions[0]
	var next mention
	var gap string
	if len(mentions) > 1 && mentions[1].start >= m.end {
		next = mentions[1]
		gap = text[m.end:next.start]
	}
	beast := slices.Contains(species, next.group)
	switch m.group {
	case "pet", "it", "he":
		switch {
		case next.group == "person" && (kinPattern().MatchString(gap) || m.group != "pet" && blank(gap)):
			return otherAnimal, 2 // its mother
		case m.group == "he" && beast && (gap == " " || ownedPattern().MatchString(gap)):
			return otherAnimal, 2 // "her cat"
		case m.group == "he" && last == otherPerson:
			return otherPerson, 1
		case m.group == "pet":
			return thePet, 1
		}
		return animal, 1
	case "otherPet", "stranger":
		return otherAnimal, 1
	case "person":
		if (beast || next.group == "another" || next.group == "stranger") && ownedPattern().MatchString(gap) {
			return otherAnimal, 2
		}
		return otherPerson, 1
	case "another":
		named := len(mentions) > 2 && mentions[2].group == "pet" && blank(text[next.end:mentions[2].start]) // "my old cat Tom"
		if beast && nearPattern().MatchString(gap) && !named && !agePattern().MatchString(text[:m.start]) {
			return otherAnimal, 2
		}
		return nobody, 1
	case "i", "my":
		return p.firstPerson(text, mentions, next, gap)
	}
	if slices.Contains(species, m.group) {
		return p.bareSpecies(text, m, animal), 1
	}
	return nobody, 1
}

// firstPerson reads "I" or "my" by what follows: 我朋友, "my other cat", 我家猫.
func (p Passage) firstPerson(text string, mentions []mention, next mention, gap string) (party, int) {
	m := mentions[0]
	adjacent := gap == "" || m.group == "my" && nearPattern().MatchString(gap)
	switch {
	case next.group == "" || !adjacent:
	case slices.Contains(species, next.group):
		return p.ownAnimal(next.group), 2
	case next.group == "another":
		if who, _ := p.partyAt(text, mentions[1:], thePet, thePet); who == otherAnimal || m.group == "my" {
			return nobody, 1
		}
	case slices.Contains([]string{"person", "pet", "otherPet", "stranger"}, next.group):
		return nobody, 1
	}
	word := text[m.start:m.end]
	if m.group == "my" && strings.HasSuffix(word, "家的") && (!adjacent || next.group == "") {
		return thePet, 1 // 我家的一吃就吐
	}
	if m.group == "my" && word != "my" && word != "我的" || strings.HasPrefix(text[m.start:], "my vet") {
		return nobody, 1 // 我家 and "our" are as often the pet's as the owner's
	}
	return theOwner, 1
}

// bareSpecies reads "cat" with no owner: the pet, or cats in general.
func (p Passage) bareSpecies(text string, m mention, animal party) party {
	const lookahead = 4
	word, rest := text[m.start:m.end], language.Clip(text[m.end:], lookahead)
	kind, ok := partyWords.first(rest, "kind")
	switch {
	case ok && length(rest[:kind.Start]) <= 1, !hasHan(word) && strings.HasSuffix(word, "s"):
		return anyAnimal
	case p.ownAnimal(m.group) == thePet && indefinite(text[:m.start]):
		return someAnimal
	case p.ownAnimal(m.group) == thePet:
		return animal
	case length(grammarWords.trimLeft(withoutTime(text[:m.start]), "lead")) > 1:
		return nobody // not the subject: 喜欢看鸟
	}
	return otherAnimal
}

// indefinite reports whether the words before a species make it just some animal.
func indefinite(before string) bool {
	const adjectives = 2
	near := func(m language.Match) bool { return m.Group == "indefinite" && length(before[m.End:]) <= adjectives }
	return slices.ContainsFunc(reportWords.Find(before), near) && !reportWords.has(before, "keeps")
}

func (p Passage) ownAnimal(kind string) party {
	if kind == p.Species || !slices.Contains(species, p.Species) {
		return thePet
	}
	return otherAnimal
}

// mentions finds the words for parties in a folded text, in order. A name hides
// the listed words inside it.
func (p Passage) mentions(text string) []mention {
	var found []mention
	add := func(m mention) {
		if !slices.ContainsFunc(found, func(old mention) bool { return old.start < m.end && m.start < old.end }) {
			found = append(found, m)
		}
	}
	names := append([]string{p.PetName}, p.OtherPets...)
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	for _, name := range names {
		group := "otherPet"
		if name == p.PetName {
			group = "pet"
		}
		for _, at := range occurrences(text, name) {
			add(mention{group, at[0], at[1]})
		}
	}
	for _, m := range slices.Backward(partyWords.Find(text)) { // of a word's groups, the last listed counts
		if m.Group != "care" && m.Group != "kind" || m.Word == "给" {
			add(mention{strings.Replace(m.Group, "care", "relate", 1), m.Start, m.End})
		}
	}
	slices.SortFunc(found, func(a, b mention) int { return a.start - b.start })
	return found
}

// occurrences returns where a name stands as a word in a folded text.
func occurrences(text, name string) [][2]int {
	name = strings.TrimSpace(language.Fold(name))
	latin := func(i int) bool { return i >= 0 && i < len(text) && 'a' <= text[i] && text[i] <= 'z' }
	var found [][2]int
	for at := 0; name != ""; {
		i := strings.Index(text[at:], name)
		if i < 0 {
			break
		}
		start := at + i
		at = start + len(name)
		if inWord := latin(start) && latin(start-1) || latin(at-1) && latin(at); !inWord {
			found = append(found, [2]int{start, at})
		}
	}
	return found
}
