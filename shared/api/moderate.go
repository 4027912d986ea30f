package api

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"petlore/shared/chat"
	"petlore/shared/extract"
	"petlore/shared/fault"
	"petlore/shared/reading"
	"petlore/shared/store"
	"petlore/shared/wechat"
)

// shownText is the fields of any request's body that other people get to read. A
// route is moderated by giving its fields these names.
type shownText struct {
	// Names and reminders, which also go out in pushes and share cards.
	Nickname, Name, Type, Breed, Sex, Text string
	Nicknames                              []string

	recordText
	Memories     []recordText
	Measurements []namedValue
}

// recordText is the words of an entry in a pet's record.
type recordText struct {
	Content, Note, Dose string
	Value               namedValue
}

type namedValue struct {
	Name, Dose, Unit string
	Doses            []string
}

func (t recordText) words() []string {
	return append([]string{t.Content, t.Note, t.Dose, t.Value.Name, t.Value.Dose, t.Value.Unit}, t.Value.Doses...)
}

// moderate refuses a request whose text WeChat does not let others see. A name
// or a reminder needs a verdict. An entry in the record goes in without one, as
// an allergy cannot wait for WeChat.
func moderate(ctx context.Context, moderator chat.Moderator, a store.Access, in any) error {
	if moderator == nil {
		return nil
	}
	var req body[shownText]
	encoded, err := json.Marshal(in)
	if err != nil {
		return err
	}
	_ = json.Unmarshal(encoded, &req) // a field of another type is no text, and the rest are read
	t := req.Body
	passed := []string{"", a.Nickname, a.Pet.Name, a.Pet.Type, a.Pet.Breed, a.Pet.Sex} // which a form sends back unchanged
	isPassed := func(text string) bool { return slices.Contains(passed, text) }
	names := slices.DeleteFunc(append(t.Nicknames, t.Nickname, t.Name, t.Type, t.Breed, t.Sex, t.Text), isPassed)
	texts := slices.Clone(names)
	if a.Pet.Members > 0 {
		for _, v := range t.Measurements {
			t.Memories = append(t.Memories, recordText{Value: v})
		}
		for _, entry := range append(t.Memories, t.recordText) {
			texts = append(texts, slices.DeleteFunc(entry.words(), isPassed)...)
		}
	}
	if r, ok := in.(*body[extract.Request]); ok && slices.ContainsFunc(a.Pets, func(p store.Pet) bool { return p.Members > 0 }) {
		for _, m := range r.Body.Messages { // which may be about any of their pets
			if m.Role == reading.UserRole && m.Content != "" {
				texts = append(texts, m.Content)
			}
		}
	}
	if len(texts) == 0 {
		return nil
	}

	switch allowed, err := chat.Moderate(ctx, moderator, a.OpenID, strings.Join(texts, "\n")); {
	case allowed, err != nil && len(names) == 0:
		return nil
	case err == nil:
		return fault.Moderated.At("", "the text did not pass WeChat's check; word it another way")
	case errors.Is(err, wechat.ErrAway):
		return fault.New(fault.Unavailable, "WeChat cannot check the text; open the mini program, then try again")
	}
	return fault.New(fault.Unavailable, "WeChat cannot check the text just now; try again")
}
