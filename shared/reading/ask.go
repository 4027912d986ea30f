package reading

import (
	"errors"
	"slices"
	"strings"

	"petlore/shared/language"
	"petlore/shared/reading/passage"
)

// halvings is how often a passage is parted for a model whose replies are cut short.
const halvings = 3

// ErrUnreadable means that a model answered, but with nothing that can be used whole.
var ErrUnreadable = errors.New("the model's reply holds no whole, readable list of facts")

// A Model answers a prompt. cut reports that it stopped at its limit of tokens.
type Model func(system, user string) (reply string, cut bool, err error)

// Ask has a model read p, and checks each entry of its reply. That takes one call,
// unless the reply is cut short: then each half of the words is read by itself.
func Ask(p passage.Passage, model Model) (Result, error) {
	entries, err := ask(p, model, halvings)
	if err != nil {
		return Result{}, err
	}
	return byModel(p, entries), nil
}

func ask(p passage.Passage, model Model, halvings int) ([]modelEntry, error) {
	if !NeedsModel(p) {
		return nil, nil
	}
	reply, cut, err := model(Prompt(p))
	switch {
	case err != nil:
		return nil, err
	case !cut:
		return parseReply(reply)
	}
	first, second, ok := halves(p)
	if !ok || halvings == 0 {
		return nil, ErrUnreadable
	}
	entries, err := ask(first, model, halvings-1)
	if err != nil {
		return nil, err
	}
	rest, err := ask(second, model, halvings-1)
	return append(entries, rest...), err
}

// halves parts the messages of p, or if it has one, that message. Both halves
// keep the known facts, and so their short ids.
func halves(p passage.Passage) (first, second passage.Passage, ok bool) {
	messages := p.Messages
	if len(messages) == 1 {
		head, tail := messages[0], passage.Message{Time: messages[0].Time}
		at := middle(head.Text)
		if at == 0 {
			return p, p, false
		}
		head.Text, tail.Text = head.Text[:at], head.Text[at:]
		messages = []passage.Message{head, tail}
	}
	first, second = p, p
	first.Messages, second.Messages = messages[:len(messages)/2], messages[len(messages)/2:]
	second.Earlier = slices.Concat(p.Earlier, first.Messages)
	return first, second, true
}

// middle returns where the middle sentence of text starts, or failing that its middle
// clause or word, or 0.
func middle(text string) int {
	for _, split := range []func(string) []string{language.Sentences, language.Clauses, strings.Fields} {
		parts, at := split(text), 0
		if len(parts) <= 1 {
			continue
		}
		for _, part := range parts[:len(parts)/2] {
			at += max(strings.Index(text[at:], part), 0) + len(part)
		}
		return at
	}
	return 0
}
