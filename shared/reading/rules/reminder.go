package rules

import (
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/reading/passage"
)

var reminderWords = lexicon("reminders")

// Reminders returns the plain requests in p to be reminded of something at a time. One
// with any word that may bear on its schedule and was not understood is unread, and has
// only its quote.
func Reminders(p passage.Passage) (read, unread []passage.Reminder) {
	asks := func(text string) bool { return reminderWords.has(text, "ask") }
	if !slices.ContainsFunc(p.Messages, func(m passage.Message) bool { return asks(m.Text) }) {
		return nil, nil
	}
	for _, t := range turns(p) {
		if !asks(t.Text) || stanceWords.has(t.Text, "attack") {
			continue
		}
		for _, sentence := range language.Sentences(t.Text) {
			understood := 0
			for _, quote := range t.requests(sentence) {
				if found := t.reminders(quote); found != nil {
					read, understood = append(read, found...), understood+1
				}
			}
			if understood < len(reminderWords.find(sentence, "ask")) {
				unread = append(unread, passage.Reminder{Quote: sentence, Message: t.index})
			}
		}
	}
	return read, unread
}

// requests returns each clause of a sentence that asks to be reminded, with those
// beside it that speak only of times.
func (t *turn) requests(sentence string) []string {
	if supposes(sentence) {
		return nil
	}
	var requests []string
	var before string
	open := false // the last clause was part of a request
	for _, clause := range language.Clauses(sentence) {
		clause = language.Clip(clause, longestClause) + " "
		rest := timingOf(clause, t.Time).rest()
		switch onlyTimes := rest != clause && reminderWords.trim(rest, "polite", "link") == ""; {
		case reminderWords.has(clause, "ask"):
			requests, before, open = append(requests, before+clause), "", true
		case onlyTimes && open:
			requests[len(requests)-1] += clause
		case onlyTimes:
			before += clause
		case open && reminderWords.has(clause, "timing"):
			requests, open = requests[:len(requests)-1], false // 周末除外
		default:
			before, open = "", false
		}
	}
	return requests
}

// reminders reads one request, once for each pet that it is about.
func (t *turn) reminders(quote string) []passage.Reminder {
	timing := timingOf(quote, t.Time)
	schedule, sure := timing.schedule()
	r := passage.Reminder{Quote: quote, Message: t.index, Schedule: schedule}
	rest := timing.rest()
	asks := reminderWords.find(rest, "ask")
	if !sure || len(asks) != 1 || t.corrects || reminderWords.has(t.Text, "change") || reminderWords.trim(rest[:asks[0].Start], "polite", "link") != "" {
		return nil
	}
	if r.Text = taskOf(rest[asks[0].End:]); r.Text == "" {
		return nil
	}
	var all []passage.Reminder
	for _, pet := range t.petsOf(quote) {
		if r.Pet = ""; pet != noPet {
			r.Pet = t.passage.Pets[pet].Name
		}
		all = append(all, r)
	}
	return all
}

// taskOf returns the thing to be done in what follows "remind me", once its times
// are gone, or "" if that is not plain.
func taskOf(text string) string {
	if !hasHan(text) {
		text = reminderWords.trim(text, "link")
		if purposes := reminderWords.find(text, "purpose"); len(purposes) == 0 || purposes[0].Start > 0 {
			return ""
		}
	}
	text = strings.TrimSpace(strings.TrimRightFunc(reminderWords.trim(text, "purpose"), isMark))
	for _, m := range slices.Backward(reminderWords.find(text, "closing")) {
		if blank(text[m.End:]) {
			text = strings.TrimRightFunc(text[:m.Start], isMark)
		}
	}
	if amounts := language.FindAmounts(text); reminderWords.has(text, "timing") || len(amounts) > 0 && amounts[0].Start == 0 {
		return ""
	}
	return strings.Join(strings.Fields(text), " ")
}

// petsOf returns the pets that are being spoken of by the end of a request.
func (t *turn) petsOf(request string) []int {
	for _, c := range slices.Backward(t.clauses) {
		if strings.Contains(request, c.text) {
			return c.pets
		}
	}
	return nil
}
