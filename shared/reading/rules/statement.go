package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/memory"
	"petlore/shared/reading/passage"
)

// statements returns the entries for what t says in full words.
func (t *turn) statements() []passage.Entry {
	var entries []passage.Entry
	for i := 0; i < len(t.clauses); i++ {
		c := t.clauses[i]
		if c.used || c.doubt == unreal || language.IsFiller(c.text) {
			continue
		}
		if category := c.ownerCategory(); category != "" {
			entries = append(entries, t.ofOwner(c, category)...)
			continue
		}
		if c.party == theOwner && matterWords.has(c.text, "move") {
			c.party = ourPets
		}
		if e, ok := t.redosed(c); ok {
			if !t.overreaches(c, e) {
				entries = append(entries, e)
			}
			continue
		}
		if t.changesMedicine(c) {
			c.party, c.told = ourPets, true
		}
		if c.doubt != sure || c.party != ourPets || peoplesAllergyPattern().MatchString(language.Fold(c.text)) {
			continue
		}
		for i+1 < len(t.clauses) && t.completes(c, t.clauses[i+1]) {
			i++
			c = t.join(c, t.clauses[i])
		}
		c = t.withLateDetails(c, t.clauses[i+1:])
		for _, e := range t.ofPet(c) {
			entries = append(entries, slices.DeleteFunc(t.about(c.subject, e), func(e passage.Entry) bool { return t.overreaches(c, e) })...)
		}
	}
	return entries
}

// peoplesAllergyPattern matches an allergy to the pet, whatever the pronoun.
var peoplesAllergyPattern = pattern(`对[^过]{0,3}[猫狗它牠]毛?过敏|[猫狗]毛过敏|allergic to (my |the |our )?(cats?|dogs?|him|her)\W*$|(i'm|i am) (\w+ )?allergic`)

// content returns c as a fact is worded: without what leads up to it, its
// subject or closing marks.
func (c clause) content() string {
	text := grammarWords.trim(cmp.Or(c.rest, c.text), "lead")
	return strings.TrimRightFunc(text, func(r rune) bool {
		return isMark(r) && !strings.ContainsRune("%℃°", r) && !unicode.Is(unicode.Pe, r) || strings.ContainsRune("呢啊呀哦啦哈嘛", r)
	})
}

func (t *turn) join(c, next clause) clause {
	added := t.Text[c.end:next.end]
	if c.rest != "" {
		c.rest += added
	}
	c.text, c.end, c.vet = c.text+added, next.end, c.vet || next.vet
	return c
}

// completes reports whether next belongs with c, because together they fill a
// slot differently: 开了速诺，吃一周 and 查了心脏病，结果是阴性. So does a remark on a
// medicine or a reading that is no fact by itself: 必须饭后吃, 空腹测的.
func (t *turn) completes(c, next clause) bool {
	if next.sentence != c.sentence && (!isDetail(next.text) || slotOf(c.content()) != memory.Medication) || next.used || next.doubt > mere || !slices.Equal(c.pets, next.pets) || next.party != ourPets || len(c.text) > 2*longestClause {
		return false
	}
	read := func(c clause) (slot memory.Slot, value memory.Value, things int) {
		slot, value = ReadSlot("", c.content(), t.Time)
		if slot == memory.Allergy || slot == memory.Measurement {
			things = len(Things(memory.Claim{Content: c.content()}))
		}
		return slot, value, things
	}
	was, oldValue, oldThings := read(c)
	now, newValue, newThings := read(t.join(c, next))
	own, ownValue, ownThings := read(next)
	switch {
	case was == now && oldValue == newValue && oldThings == newThings:
		remark := own == "" && !next.named && !language.IsFiller(next.text) && !clauseAt(next.text, 0, len(next.text)).strays() &&
			!matterWords.has(next.text, "health", "personality", "events", "move", "like", "dislike", "death")
		return remark && (was == memory.Medication && !oldValue.Stopped && !oldValue.None || was == memory.Measurement)
	case was != "":
		return own == "" || own == memory.Medication && was == own && ownValue.Name == ""
	case next.doubt != sure:
		return false
	case now == memory.Allergy: // 对鸡肉，牛肉过敏, 不能吃虾，一吃就过敏 and 一吃牛肉就起疹子，医生说是过敏
		gainsName := ownThings <= 1 && ownValue.Name == "" && newValue.Name != ""
		return newThings > ownThings || gainsName || Unnamed(memory.Claim{Content: next.content()})
	}
	return (now == memory.Medication || now == memory.Measurement) && own == "" || own == memory.Medication && isDetail(c.content())
}

// withLateDetails extends a medicine's clause to a detail that its sentence gives after
// another matter, and that may be of either: 开了速诺，吐了就停，连吃5天.
func (t *turn) withLateDetails(c clause, later []clause) clause {
	for _, next := range later {
		if next.sentence != c.sentence || next.named || next.end-c.start > 2*longestClause || slotOf(c.content()) != memory.Medication || slotOf(next.text) != "" {
			break
		}
		if isDetail(next.text) {
			c = t.join(c, next)
		}
	}
	return c
}

// ofPet returns the entries for a sure clause about one or more pets. One with
// no category counts only if it turns out to take back a known fact.
func (t *turn) ofPet(c clause) []passage.Entry {
	e := passage.Entry{Quote: c.text, Content: c.content(), Confidence: slotConfidence, Source: memory.UserStated}
	if c.date <= civil.DateOf(t.Time) {
		e.Date = c.date
	}
	if t.died(c) {
		e.Category, e.Slot, e.Value.Date = memory.Deceased.Category(), memory.Deceased, e.Date
		return []passage.Entry{e}
	}
	if !t.anchored(c) && !matterWords.has(c.text, "off") {
		return nil
	}
	var entries []passage.Entry
	for _, part := range Things(memory.Claim{Content: e.Content, SaidAt: t.Time}) {
		if part.Slot == memory.Measurement { // a point of a curve is of the day last named
			if e.Date = cmp.Or(part.Value.Date, e.Date); grammarWords.has(part.Content, "present") {
				e.Date = ""
			}
		}
		e := e
		e.Content = part.Content
		e.Slot, e.Value = ReadSlot(part.Slot, e.Content, t.Time)
		e.Value.Time = cmp.Or(e.Value.Time, part.Value.Time) // which the rest of a curve may have settled
		if e.Category = e.Slot.Category(); e.Slot == "" {
			e.Category, e.Confidence = c.category(), topicConfidence
		} else if !e.Slot.Safety() && !e.Value.None {
			e.Value.Date = cmp.Or(e.Value.Date, e.Date)
			e.Date = e.Value.Date
		}
		e.Proposed = e.Slot == memory.Medication && !plainPrescription(e.Content, t.Time)
		if e.Category == memory.Health && c.vet {
			e.Source = memory.VetConfirmed
		}
		if !c.ownDate && e.Category != memory.Health && e.Category != memory.Events {
			e.Date, e.Value.Date = "", ""
		}
		entries = append(entries, e)
	}
	return entries
}

// reportPattern matches English that drops its subject: "limping on one leg", "allergies: corn".
var reportPattern = pattern(`(?i)^(?:(?:\w+(?:ed|ing)|allergic) (?:to|on|at|in|up|with|a|all|the)|had|has|got|takes|weighs|on|no|not|stopped|started)\b|^[\w ]{1,20}:|^\d`)

// anchored reports whether c is plainly a statement about an animal, and does
// not merely have a topic's word in it.
func (t *turn) anchored(c clause) bool {
	const label = 6 // the length of 慢性肾病 or 对鸡肉过敏, which need no verb
	text := c.content()
	slot := slotOf(text)
	switch {
	case length(text) < 2 && !c.told, strings.HasSuffix(language.Fold(c.text), ":"), !c.told && Unnamed(memory.Claim{Content: text}):
		return false
	case c.told, c.vet, t.corrects:
		return true
	case !hasHan(text):
		return reportPattern().MatchString(text) && (slot != "" || categoryOf(text) == memory.Health) || slot == memory.Measurement
	case slot.Safety() && length(text) <= label, slot == memory.Allergy, slot == memory.Weight, slot == memory.Measurement:
		return true
	}
	return (c.ownDate || matterWords.has(text, "report", "like", "dislike", "diet")) && (slot != "" || t.question.text != "" || categoryOf(text) == memory.Health ||
		matterWords.has(text, "diet", "like", "dislike", "personality", "events"))
}

var (
	// habitPattern matches the English verb of a habit: "barks", "been peeing", "never goes".
	habitPattern = pattern(`(?i)^(?:(?:also|still|only|just|really|now) )*(?:\w+[^siua ]s|been \w+ing)\b`)
	// weakVerbPattern matches the verbs of that shape that tell of no habit.
	weakVerbPattern = pattern(`(?i)^(?:\w+ )?(?:does|looks|seems|acts|feels|needs|wants|appears|starts|stops|comes|says|thinks)\b`)
	// absentPattern matches the denial that is itself a symptom.
	absentPattern = pattern(`[不没]\S{0,3}[吃喝尿便屎精力劲动起走好]|\b(appetite|energy|eat|eaten|eating|drink|drinking|walk|walking|stand|pee|peeing|peed|poop|pooping|pooped)\b`)
)

// category returns the category of a clause that fills no slot, or "" unless it
// tells of something worth keeping and can be understood alone.
func (c clause) category() memory.Category {
	const longest = 30
	text := c.content()
	category := categoryOf(text)
	switch {
	case length(text) > longest, matterWords.has(text, "nothing"), strings.HasPrefix(text, "不是"):
		return ""
	case category == memory.Health && language.Negation.In(text) && !absentPattern().MatchString(language.Fold(text)) && !matterWords.has(text, "health"):
		return "" // 没有吐
	case category == memory.Events, category == memory.Health && hasHan(text):
		return category
	}
	habit := matterWords.has(text, "diet", "like", "dislike", "habit") || category == memory.Personality
	subject := c.rest != "" || !c.named && continuesPattern().MatchString(c.text) // the pet is that of the verb
	var keep bool
	switch {
	case hasHan(text):
		keep = c.rest != "" || !partyWords.has(text, "person") && (habit || !c.named && matterWords.has(text, "report"))
	case category == memory.Health:
		keep = subject || c.vet || !c.told || c.named && c.ownDate || possessivePattern().MatchString(text)
	default:
		keep = subject && !weakVerbPattern().MatchString(text) && (habit || category == memory.Behavior && habitPattern().MatchString(text))
	}
	if !keep {
		return ""
	}
	return category
}

var (
	// continuesPattern matches a further verb of the same subject.
	continuesPattern  = pattern(`(?i)^(?:and|but) (?:has|had|won't|doesn't|very|\w+s)\b`)
	possessivePattern = pattern(`(?i)^(?:his|her) `)
)

func slotOf(text string) memory.Slot {
	slot, _ := ReadSlot("", text, time.Time{})
	return slot
}

// categoryOf returns the category of what text says of a pet, or "". The verb
// outranks the topic: 怕打针 is behaviour.
func categoryOf(text string) memory.Category {
	var ill, food, other bool
	for _, t := range language.Topics(text) {
		switch memory.Category(t.Category) {
		case memory.Health:
			ill = ill || matterWords.trim(t.Name, "place") != "" && (t.Name != "appetite loss" || len(language.Topics(text)) == 1)
		case memory.Diet:
			food = true
		case memory.Behavior, memory.Personality:
			other = true
		}
	}
	attitude := matterWords.has(text, "like", "dislike")
	switch {
	case matterWords.has(text, "health"), ill && !attitude:
		return memory.Health
	case matterWords.has(text, "personality"):
		return memory.Personality
	case matterWords.has(text, "diet"), food && !other:
		return memory.Diet
	case matterWords.has(text, "events", "move"):
		return memory.Events
	case other || attitude || matterWords.has(text, "habit"):
		return memory.Behavior
	}
	return slotOf(text).Category()
}

// deathPattern matches a death that is told plainly, with no more than a time or a cause beside it.
var deathPattern = pattern(`^[\d今昨前上去这本刚已经于在还是天晚早午夜里凌晨周星期个月年日号点一二三四五六七八九十]*(?:因为?\p{Han}{1,6}?)?` +
	`(?:(?:去世|过世|离世|病逝|往生)了?|病?死了|做?了?安乐死?了|[去回]了?[喵汪]星球?了?|永远地?(?:离开(?:我们?)?|走)了)$|` +
	`^(?:(?:has|had|just|sadly) )*(?:died|passed away|crossed the rainbow bridge|(?:was|been|had to be) (?:put down|put to sleep|euthani[sz]ed))` + deathTail + `|` +
	`\b(?:we|i) (?:had (?:him|her|\w+ cat|\w+ dog) (?:put down|put to sleep|euthani[sz]ed)|had to put (?:him|her|\w+ cat|\w+ dog) (?:down|to sleep))` + deathTail)

const deathTail = `(?:$| (?:today|yesterday|last|this|peacefully|suddenly|in (?:his|her) sleep|on \w+day|(?:of|from) \w+(?: \w+)?$|\w+ \w+ ago))`

// died reports whether c says that the one pet that it names has died. A death
// long ago counts only by name: "my dog died last year" was another dog.
func (t *turn) died(c clause) bool {
	const recent = 30 // days
	if !c.named || len(c.pets) != 1 || c.pets[0] == noPet || c.rest == "" && hasHan(c.text) {
		return false
	}
	name := language.Fold(t.passage.Pets[c.pets[0]].Name)
	long := c.date != "" && c.date < civil.DateOf(t.Time).AddDays(-recent) && !strings.Contains(language.Fold(c.text), name)
	return !long && deathPattern().MatchString(strings.Replace(language.Fold(c.content()), " "+name+" ", " him ", 1))
}

// ownerCategory returns the category of what c says of the owner, or "".
func (c clause) ownerCategory() memory.Category {
	human := ownerWords.has(c.text, "human") && !c.named && c.party != otherPerson
	switch {
	case ownerWords.has(c.text, "length", "style") && ownerWords.has(c.text, "reply") && (!c.named || c.party == theOwner) && categoryOf(c.text) != memory.Health:
		return memory.Interaction // "could you keep it short?" is a wish, however it is put
	case c.doubt == unsure, c.party != theOwner && !human:
	case ownerWords.has(c.text, "state") && (c.named || human || !matterWords.has(c.text, "health")):
		return memory.State
	case c.doubt == sure && ownerWords.has(c.text, "home", "job", "identity"):
		return memory.Identity
	}
	return ""
}

var iPattern = pattern(`(?i)^(?:我自己|本人|i am |i['’]m |i )|^我([^们們家的])`)

func (t *turn) ofOwner(c clause, category memory.Category) []passage.Entry {
	e := passage.Entry{Quote: c.text, Message: t.index, Category: category, Content: c.content(), Confidence: topicConfidence, Source: memory.UserStated}
	if category != memory.Interaction {
		e.Content = iPattern().ReplaceAllString(e.Content, "$1")
	}
	return t.revise(e, t.holding(t.passage.Owner))
}
