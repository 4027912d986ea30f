package rules

import (
	"slices"
	"strings"
	"time"

	"petlore/shared/language"
	"petlore/shared/reading/passage"
)

// party is whom a clause is about.
type party int

const (
	ourPets party = iota
	theOwner
	otherPerson
	otherAnimal
	anyAnimal // cats in general
)

// noPet stands for the pet of a conversation that has none. Its entries are
// skipped by the check, which tells the caller why.
const noPet = -1

// subject is what a clause says, or takes over from earlier ones, about who is meant.
type subject struct {
	party party
	pets  []int  // the indexes of the pets last spoken of, whatever the party
	named bool   // the clause itself says who
	told  bool   // its sentence has done so
	rest  string // the clause without an opening pet's name or pronoun; "" if it has none

	candidates []int // the pets that may be meant, if that is in doubt
}

// A talk follows whom the owner is speaking of. The household package tells the
// owner's pets apart; this adds the people and animals that are not theirs.
type talk struct {
	home      language.Household
	thread    *language.Thread
	last      party
	elsewhere bool // the animal last spoken of is not the owner's
}

func newTalk(p *passage.Passage) *talk {
	k, chat := &talk{home: p.Household()}, ""
	if p.Chat >= 0 {
		chat = k.home[p.Chat].ID
	}
	k.thread = k.home.Follow(chat)
	return k
}

// names returns the words for particular pets in text, with offsets in text as written.
func (k *talk) names(text string) []language.PetMention {
	found := slices.DeleteFunc(k.home.Mentions(text), func(m language.PetMention) bool { return len(m.Pets) == 0 })
	for i, m := range found {
		found[i].Start, found[i].End = unfold(text, m.Start), unfold(text, m.End)
	}
	return found
}

// current returns the pets that are being spoken of, once the thread has read text.
func (k *talk) current(text string) []int {
	var indexes []int
	for _, pet := range k.thread.Next(text) {
		indexes = append(indexes, slices.IndexFunc(k.home, func(p language.HouseholdPet) bool { return p.ID == pet.ID }))
	}
	if indexes == nil {
		return []int{noPet}
	}
	return indexes
}

// ask turns the talk to the pet that the advisor has asked about, and returns it.
func (k *talk) ask(question string, m passage.Message) []int {
	if m.Asked != "" && m.AskedPet != "" {
		question = m.AskedPet
	}
	if len(k.names(question)) > 0 {
		k.last, k.elsewhere = ourPets, false
		return k.current(question)
	}
	if k.elsewhere && m.Asked == "" {
		return nil
	}
	return k.current("")
}

// attribute sets the subject of each clause of a message.
func (k *talk) attribute(clauses []clause) {
	var rivals []int // the pets of the last clause to name any, if a pronoun could be any of them
	for i := range clauses {
		c := &clauses[i]
		follows := i > 0 && clauses[i-1].sentence == c.sentence
		c.party, c.named = k.partyOf(c.text)
		switch {
		case c.named:
			k.last = c.party
			k.elsewhere = c.party == otherAnimal || k.elsewhere && c.party != ourPets
		case follows || i > 0 && k.last == otherPerson:
			c.party = clauses[i-1].party
		default:
			c.party = k.animal()
		}
		if c.pets = k.current(""); c.party == ourPets {
			c.pets, c.rest = k.current(c.text), k.withoutSubject(grammarWords.trim(c.text, "lead"))
		}
		c.told = c.named || follows && clauses[i-1].told
		switch named := k.petsIn(c.text); {
		case len(named) > 1:
			rivals = named
		case len(named) == 1:
			rivals = nil
		case !c.named && opensWithStranger(c.text):
			rivals, c.candidates = c.pets, c.pets
		case rivals != nil && (len(c.pets) == 1 || onePattern().MatchString(c.text)):
			c.candidates = rivals
		}
	}
}

// petsIn returns the pets that text names.
func (k *talk) petsIn(text string) (pets []int) {
	for _, m := range k.names(text) {
		for _, pet := range m.Pets {
			if i := slices.IndexFunc(k.home, func(p language.HouseholdPet) bool { return p.ID == pet.ID }); !slices.Contains(pets, i) {
				pets = append(pets, i)
			}
		}
	}
	return pets
}

var (
	// onePattern matches a pronoun for one animal.
	onePattern = pattern(`(?i)[它牠他她](?:[^们們俩倆]|$)|\b(?:he|she|his|her)\b`)
	// headPattern matches words that stand where a name would, and what follows a name.
	headPattern = pattern(`^(\p{Han}{2,3}?)(?:[的对對有也在]|[确確][诊診]|查出|得了|[体體]重|每天)|^([A-Z][a-z]+)(?:['’]s| is| has| takes| weighs) `)
)

// opensWithStranger reports whether text opens with what may be the name of an animal
// that the household does not know: 圆圆的药改了.
func opensWithStranger(text string) bool {
	text = grammarWords.trim(text, "lead")
	text = text[len(timePattern().FindString(text)):]
	var head string
	if m := headPattern().FindStringSubmatch(text); m != nil {
		head = m[1] + m[2]
	} else if r := []rune(text); len(r) > 1 && isHan(r[0]) && r[0] == r[1] {
		head = string(r[:2])
	} else {
		return false
	}
	known := func(w words) bool { return len(w().Find(head)) > 0 }
	_, dated := language.When(head, time.Time{})
	return !dated && len(language.Topics(head)) == 0 && !namesSlot(head) && !slices.ContainsFunc([]words{stanceWords, matterWords, grammarWords, partyWords}, known)
}

func (k *talk) animal() party {
	if k.elsewhere {
		return otherAnimal
	}
	return ourPets
}

var (
	// kinPattern matches a relative of the pet.
	kinPattern = pattern(`[的它牠](妈|爸)|同窝|('s|^his|^her) (mother|mom|mum|father|dad|sister|brother)|littermate`)
	// ownsPattern matches what follows a person whose animal is meant.
	ownsPattern = pattern(`^们?(家|的|养|那|有[一只条])|^s?'s? |^ (has|have|got|adopted) an? |^ \w+ (his|her|their) (cat|dog|pup)`)
	// generalPattern matches what follows a bare species in a remark on all of them: 兔子不会呕吐.
	generalPattern = pattern(`^.?(都|一般|通常|是|不?会|不?能|不?可以|容易|比)`)
	// somePattern matches what makes a species any animal of its kind: 老年猫, "a cat".
	somePattern = pattern(`(老年|[公母幼]|[长短]毛|[大小]型|的|\b(an?|some|any|every|that)( \w+)?) ?$`)
	// isPattern matches what makes a species a description of the pet: 五岁的公猫, "he is a good dog".
	isPattern = pattern(`是|岁|\b(is|was|am)\b|'s |\b(i|we) (have|adopted|got|own)\b|我有|养了`)
)

// partyOf reads the first party that a clause names, other than as an object.
func (k *talk) partyOf(text string) (who party, named bool) {
	text = language.Fold(grammarWords.trim(text, "lead"))
	if kinPattern().MatchString(text) {
		return otherAnimal, true
	}
	pet := len(text) // where one of the owner's pets is first named
	if names := k.names(text); len(names) > 0 {
		pet = names[0].Start
	}
	var previous language.Match
	for _, m := range partyWords().Find(text) {
		object := previous.Group == "object" && length(text[previous.End:m.Start]) <= 1
		owned := previous.Group == "ours" && length(text[previous.End:m.Start]) <= 2
		if m.Group != "ours" || !object {
			previous = m
		}
		species := slices.Contains(language.Species(), m.Group)
		switch {
		case m.Start > pet || m.Start == pet && !species:
		case m.Group == "it", m.Group == "he" && who != otherPerson && k.last != otherPerson, m.Word == "him" && who == otherPerson:
			return k.animal(), true
		case object:
		case m.Group == "stranger", m.Group == "person" && ownsPattern().MatchString(text[m.End:]):
			return otherAnimal, true
		case m.Group == "person", m.Group == "he":
			who, named = otherPerson, true
		case m.Group == "i" && !named && !language.Correction.In(text), (m.Word == "我的" || m.Word == "my") && opensWithMeasurement(text[m.End:]):
			who, named = theOwner, true
		case species:
			if kind, ok := k.speciesParty(m, text, owned, pet < len(text)); ok {
				return kind, true
			}
		}
	}
	if pet < len(text) {
		return ourPets, true
	}
	return who, named
}

func opensWithMeasurement(text string) bool {
	return slices.ContainsFunc(nameWords().Find(strings.TrimSpace(text)), func(m language.Match) bool { return m.Group == "measurement" && m.Start == 0 })
}

// speciesParty reads a word such as 猫 or "dog". owned says that a "my" leads to
// it, and known that the clause names one of the owner's pets.
func (k *talk) speciesParty(m language.Match, text string, owned, known bool) (who party, ok bool) {
	before, after := text[:m.Start], text[m.End:]
	general := strings.HasSuffix(text[:m.End], "s") || before == "" && generalPattern().MatchString(after) ||
		somePattern().MatchString(before) && !isPattern().MatchString(before)
	current := slices.ContainsFunc(k.thread.Next(""), func(p language.HouseholdPet) bool { return p.Species == m.Group })
	switch {
	case general && !owned:
		return anyAnimal, true
	case !owned && before != "":
		return ourPets, false // it is not the subject: 喜欢看鸟
	case known || current || len(k.home) == 0:
		return ourPets, true
	}
	return otherAnimal, true // 我家狗, in a home with no dog or with several
}

var (
	timePattern    = pattern(`^(?:[今昨前][天晚早年]|去年|上[周週]|上[个個]月|[早晚]上|[上中下]午|凌晨|最近|[现現]在)*`)
	ownPattern     = pattern(`^(?:我们?家的?|我的|(?:my|our|the) )?$`)
	pronounPattern = pattern(`(?i)^(?:[它牠他她]的?|(?:he|she)(?: |['’]s ))`)
	// joinPattern matches what stands between two pets of one subject, and afterPattern what ends it.
	joinPattern  = pattern(`(?i)^\s*(?:和|跟|[与與]|、|&|and)\s*$`)
	afterPattern = pattern(`^(?:的|都|['’]s | both | all )?`)
)

// withoutSubject returns text without the pets or the pronoun that it opens
// with, or "". A Chinese time may stand before them, and stays: 昨天|芝麻|吐了.
func (k *talk) withoutSubject(text string) string {
	when := timePattern().FindString(text)
	text, at := text[len(when):], 0
	for i, m := range k.names(text) {
		if i == 0 && ownPattern().MatchString(language.Fold(text[:m.Start])) || at > 0 && joinPattern().MatchString(text[at:m.Start]) {
			at = m.End
		}
	}
	if at > 0 {
		at += len(afterPattern().FindString(text[at:]))
	}
	if at += len(pronounPattern().FindString(text[at:])); at == 0 {
		return ""
	}
	return when + strings.TrimSpace(text[at:])
}
