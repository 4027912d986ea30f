package chat

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"petlore/shared/civil"
	"petlore/shared/embedded"
	"petlore/shared/extract"
	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/reading"
	"petlore/shared/reading/rules"
	"petlore/shared/record"
	"petlore/shared/store"
)

const (
	searchResults = 8
	maxToolCalls  = 4 // in one round
)

//go:embed text/tools.json
var toolsJSON []byte

var errArguments = errors.New("the arguments do not fit the schema")

var toolSpecs = embedded.JSON[[]llm.Tool](toolsJSON)

// toolbox lets the model work on the memory of the owner, and of the first pet
// that the message is about. The model names facts only by the short ids that a
// search gave it, so it has no way to name anyone else's.
type toolbox struct {
	*turn
	focus pet           // zero for general advice
	found []memory.Fact // by searches; the first is m1
}

func (t *turn) usesTools() bool { return t.Tools && t.access.Consents() }

// toolbox returns nil if the model is to have no tools.
func (t *turn) toolbox() *toolbox {
	if !t.usesTools() {
		return nil
	}
	b := &toolbox{turn: t}
	if len(t.about) > 0 {
		b.focus = *t.about[0]
	}
	return b
}

type toolResult struct {
	Memories []toolMemory `json:"memories,omitempty"`
	Status   string       `json:"status,omitempty"`
	Receipt  quoted       `json:"receipt,omitempty"`
	Error    quoted       `json:"error,omitempty"`
}

type toolMemory struct {
	ID      string     `json:"id"`
	Date    civil.Date `json:"date"`
	Content quoted     `json:"content"`
}

// run answers each call. A refusal is a result for the model, not a failure.
func (b *toolbox) run(ctx context.Context, calls []llm.ToolCall) []llm.Message {
	var answers []llm.Message
	for i, call := range calls {
		result, err := toolResult{}, errors.New("too many calls at once")
		if i < maxToolCalls {
			result, err = b.call(ctx, call)
		}
		if err != nil {
			result = toolResult{Error: quoted(err.Error())}
		}
		answers = append(answers, llm.Message{Role: llm.ToolResult, ToolCallID: call.ID, Content: asData(result)})
	}
	return answers
}

func (b *toolbox) call(ctx context.Context, call llm.ToolCall) (toolResult, error) {
	switch call.Name {
	case "searchMemory":
		return invoke(ctx, call, b.search)
	case "saveMemory":
		return b.save(ctx, call.Arguments)
	case "removeMemory":
		return invoke(ctx, call, b.remove)
	}
	return toolResult{}, errors.New("there is no such tool")
}

func invoke[A any](ctx context.Context, call llm.ToolCall, tool func(context.Context, A) (toolResult, error)) (toolResult, error) {
	var args A
	if err := json.Unmarshal([]byte(call.Arguments), &args); err != nil {
		return toolResult{}, errArguments
	}
	return tool(ctx, args)
}

type searchArgs struct {
	Query string `json:"query"`
}

func (b *toolbox) search(ctx context.Context, args searchArgs) (toolResult, error) {
	query := language.Clip(args.Query, memory.MaxContent)
	q := memory.Question{Text: query, MemberID: store.Access{Pet: b.focus.Pet}.MemberID(), Vector: b.Vectors.For(b.caller.Identity).Query(ctx, query), Now: b.now, Lang: b.lang}
	result := toolResult{Status: "nothing found"}
	for _, f := range extract.Related(b.focus.memory, b.owner, q, searchResults) {
		i := slices.IndexFunc(b.found, func(k memory.Fact) bool { return k.ID == f.ID })
		if i < 0 {
			i, b.found = len(b.found), append(b.found, f)
		}
		result.Status, result.Memories = "", append(result.Memories, toolMemory{shortID(i), f.Date, quoted(f.Content)})
	}
	return result, nil
}

func shortID(index int) string { return "m" + strconv.Itoa(index+1) }

// named returns the fact that a search has given this short id.
func (b *toolbox) named(id string) (memory.Fact, bool) {
	for i, f := range b.found {
		if shortID(i) == id {
			return f, true
		}
	}
	return memory.Fact{}, false
}

func (b *toolbox) save(ctx context.Context, arguments string) (toolResult, error) {
	e, ok := reading.ParseEntry(arguments)
	if !ok {
		return toolResult{}, errArguments
	}
	p, target := b.passage(), e.Target
	e.Target = ""
	if f, ok := b.named(target); ok {
		if f.Subject == memory.Owner {
			p.Owner = []memory.Fact{f}
		} else {
			for i, pet := range p.Pets {
				if pet.ID == b.focus.ID {
					p.Pets[i].Known = []memory.Fact{f}
				}
			}
		}
		e.Target = p.ShortID(f)
	}
	finding, err := reading.Check(p, e)
	if err != nil {
		return toolResult{}, err
	}
	claims := []memory.Claim{finding.Claim}
	if finding.Claim.Value == (memory.Value{}) { // the tool is not told of slots, so they are read from its words
		claims = rules.Claims(finding.Claim)
	}
	return b.change(ctx, finding.PetID, func(r *record.Record) (store.Receipt, []memory.Outcome, error) {
		added, err := r.Add(ctx, record.Answers{}, claims...)
		return added.Receipt, added.Outcomes, err
	})
}

type removeArgs struct {
	ID    string `json:"id"`
	Quote string `json:"quote"`
}

func (b *toolbox) remove(ctx context.Context, args removeArgs) (toolResult, error) {
	if !quotesClause(b.Message, args.Quote) {
		return toolResult{}, errors.New("the quote must be a whole clause of the owner's message")
	}
	f, ok := b.named(args.ID)
	if !ok {
		return toolResult{}, errors.New("no search has returned this id")
	}
	if !sharesTerm(f.Content, b.passage().Messages[0].Before+"\n"+b.Message) {
		return toolResult{}, errors.New("the owner has not spoken of this fact; ask them which they mean")
	}
	petID := b.focus.ID
	if f.Subject == memory.Owner {
		petID = ""
	}
	return b.change(ctx, petID, func(r *record.Record) (store.Receipt, []memory.Outcome, error) {
		m, err := r.Forget(ctx, f.ID, args.Quote)
		return m.Receipt, []memory.Outcome{{Action: memory.Delete, Fact: m.Fact}}, err
	})
}

// quotesClause reports whether quote is from message, and holds one of its clauses whole.
func quotesClause(message, quote string) bool {
	quote = language.Key(quote)
	return strings.Contains(language.Key(message), quote) && slices.ContainsFunc(language.Clauses(message), func(clause string) bool {
		return !language.IsFiller(clause) && strings.Contains(quote, language.Key(clause))
	})
}

func sharesTerm(a, b string) bool {
	terms := language.Terms(b)
	return slices.ContainsFunc(language.Terms(a), func(term string) bool { return slices.Contains(terms, term) })
}

func (b *toolbox) change(ctx context.Context, petID string, op func(*record.Record) (store.Receipt, []memory.Outcome, error)) (toolResult, error) {
	var (
		receipt  store.Receipt
		outcomes []memory.Outcome
	)
	err := b.Store.Update(ctx, b.access.TextScope(), func(tx *store.Tx) error {
		occasion := b.occasion()
		occasion.ReadBy = b.author
		r, err := record.Begin(b.Store, tx, b.access.Account, occasion).Open(ctx, petID)
		if err == nil {
			receipt, outcomes, err = op(r.AsTold(b.now))
		}
		return err
	})
	if _, safe := errors.AsType[*fault.Error](err); err != nil && !safe {
		slog.WarnContext(ctx, "tool failed", "error", err)
		err = errors.New("memory cannot be changed just now")
	}
	if err != nil {
		return toolResult{}, err
	}
	if receipt.Undo != "" || receipt.Status != store.Done { // a mere repeat is no news
		b.give(receipt)
	}
	about, _ := b.access.Open(petID) // the commit has just found it
	for _, o := range outcomes {
		if view := about.View(o.Fact, b.now); o.Action != memory.Renew {
			view.PetID, view.PetName = about.Pet.ID, about.Pet.Name
			b.result.Remembered = append(b.result.Remembered, view)
		}
	}
	return toolResult{Status: string(outcomes[0].Fact.Status), Receipt: quoted(receipt.Text)}, nil
}
