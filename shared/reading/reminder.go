package reading

import (
	"petlore/shared/language"
	"petlore/shared/reading/passage"
)

// Reminder is a request to be reminded that the owner did write, about a pet of
// theirs. Whether it makes a schedule is for package reminder to say.
type Reminder struct {
	passage.Reminder
	PetID string
}

func (r *Result) keepReminder(p passage.Passage, e passage.Reminder) {
	pet, err := petNamed(p, e.Pet)
	if e.Message = locate(p, e.Quote, e.Message); e.Message < 0 {
		err = errNoQuote
	}
	if err != nil {
		r.skip(e.Text, err)
		return
	}
	e.Text = language.MaskPhones(e.Text)
	r.Reminders = append(r.Reminders, Reminder{e, pet.ID})
}
