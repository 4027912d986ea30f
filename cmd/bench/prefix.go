package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/sashabaranov/go-openai"

	"petlore/shared/language"
)

const (
	cachedPrice = 0.2 // of a token that the provider has seen
	cacheBlock  = 64  // tokens; a provider caches only whole blocks
)

// turnTokens prices the prompts of five-turn chats about pets of 110 facts. Nothing is learned
// during them, so no fact changes.
func (b *bench) turnTokens(ctx context.Context) error {
	set, err := readSet(filepath.Join(setFolder, "recall-hinted.json"))
	if err != nil {
		return err
	}
	heading("Prompt tokens of a turn, with a cached prefix at a fifth of the price", "Pet", "Turns", "Sent",
		"Paid, if a chat finds only the instructions cached", "Paid, if it finds the pet's earlier chats too")
	var all turnBill
	for _, p := range set.Pets {
		stranger := p
		stranger.Name = "Another"
		others, err := b.prompts(ctx, stranger, 1)
		if err != nil {
			return err
		}
		prompts, err := b.prompts(ctx, p, len(p.Questions)/turnsPerChat*turnsPerChat)
		if err != nil {
			return err
		}
		var one turnBill
		one.add(others[0], prompts)
		all.add(others[0], prompts)
		one.print(p.Name + ", " + string(p.Lang))
	}
	all.print("All")
	return nil
}

// turnBill sums the tokens of turns.
type turnBill struct{ turns, sent, alone, together float64 }

// add prices the prompts of a pet's chats, at a provider that has seen another owner's.
func (t *turnBill) add(another string, prompts []string) {
	for i, prompt := range prompts {
		t.turns++
		t.sent += float64(language.Tokens(prompt))
		t.alone += paid(prompt, append([]string{another}, prompts[i-i%turnsPerChat:i]...))
		t.together += paid(prompt, append([]string{another}, prompts[:i]...))
	}
}

func (t *turnBill) print(name string) {
	row(name, t.turns, rounded(t.sent/t.turns), rounded(t.alone/t.turns), rounded(t.together/t.turns))
}

// paid is what a prompt costs, in tokens at the full price, at a provider that has seen others.
func paid(prompt string, seen []string) float64 {
	var shared int
	for _, old := range seen {
		n := 0
		for n < min(len(old), len(prompt)) && old[n] == prompt[n] {
			n++
		}
		shared = max(shared, n)
	}
	cached := language.Tokens(prompt[:shared]) / cacheBlock * cacheBlock
	return float64(language.Tokens(prompt)) - (1-cachedPrice)*float64(cached)
}

// prompts returns all that the model is sent in each of some turns about p.
func (b *bench) prompts(ctx context.Context, p pet, turns int) (prompts []string, err error) {
	err = b.withWorld(ctx, p, false, func(w *world) (err error) {
		b.model.listen(func(req openai.ChatCompletionRequest) {
			var prompt strings.Builder
			for _, m := range req.Messages {
				prompt.WriteString(m.Role + "\n" + m.Content + "\n")
			}
			prompts = append(prompts, prompt.String())
		})
		defer b.model.listen(nil)
		for i := 0; i < turns && err == nil; i++ {
			err = w.ask(ctx, w.next())
		}
		return err
	})
	return prompts, err
}
