package main

import (
	"context"
	"fmt"

	"petlore/shared/extract"
	"petlore/shared/reading"
)

// tokens counts what the model is paid for.
func (b *bench) tokens(ctx context.Context) error {
	if err := b.turnTokens(ctx); err != nil {
		return err
	}
	return b.extractionTokens(ctx)
}

// extractionTokens counts what each product sends the model to learn from a
// whole conversation, handed over at once, about a pet with 100 memories.
func (b *bench) extractionTokens(ctx context.Context) error {
	if _, err := b.model.embedder(); err != nil { // Petlore would not wait for it to start
		return err
	}
	heading("Prompt tokens to extract one conversation", "", "Petlore: calls", "tokens", "of which system prompt",
		"mem0: calls", "tokens", "of which system prompt", "mem0's tokens over Petlore's")
	p := b.petOf(100)
	for i, c := range []struct {
		name     string
		messages []reading.TranscriptMessage
	}{{"10 turns, Chinese", script.Chinese}, {"10 turns, English", script.English}, {"3 turns of filler", script.Filler}} {
		b.model.takeUsage()
		err := b.withWorld(ctx, p, true, func(w *world) error {
			return w.call(ctx, "POST /functions/extractMemory", extract.Request{PetID: w.access.Pet.ID, Messages: c.messages}, nil)
		})
		if err != nil {
			return err
		}
		ours := b.model.takeUsage()
		if _, _, err := b.mem0(ctx, mem0Task{Folder: fmt.Sprint("tokens", i), Facts: p.contents(), Conversation: c.messages}); err != nil {
			return err
		}
		theirs, ratio := b.model.takeUsage(), ""
		if ours.prompt > 0 {
			ratio = times(theirs.prompt, ours.prompt)
		}
		row(c.name, ours.calls, ours.prompt, ours.system, theirs.calls, theirs.prompt, theirs.system, ratio)
	}
	return nil
}
