package extract

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/extract/reading"
	"petlore/shared/jobs"
	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/metrics"
	"petlore/shared/store"
)

const (
	chunkTurns  = 40
	chunkChars  = 4000 // of the owner's words in one model call
	chunkTime   = 10 * time.Second
	knownFacts  = 12
	replyTokens = 2000
	asks        = 2 // in one run, while the reply is unreadable
	patience    = 3 // runs, after which the rules stand in for a model that writes nonsense
)

// Job reads the turns of a conversation that lie past its cursor.
func (s Service) Job(ctx context.Context, job store.Job) error {
	_, err := s.run(ctx, job)
	return err
}

func (s Service) run(ctx context.Context, job store.Job) (skipped []reading.Skip, err error) {
	access, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return nil, err
	}
	if !access.Consents() {
		return nil, store.ErrNoConsent
	}
	for first := true; ; first = false {
		c, err := s.Store.Conversation(ctx, job.OwnerID, job.Ref)
		if err != nil || c.ExtractedThrough >= c.Turns {
			return skipped, err
		}
		if !first && !jobs.HasTime(ctx, chunkTime) {
			return skipped, jobs.Resume{}
		}
		chunk, err := s.nextChunk(ctx, access, c)
		if err != nil {
			return skipped, err
		}
		found, err := s.read(ctx, access, chunk.passage, job.Attempts >= patience)
		metrics.Emit(ctx, metrics.Flag("ExtractionsFailed", err != nil),
			metrics.Count("FactsFound", len(found.Findings)), metrics.Count("FactsSkipped", len(found.Skipped)))
		if err != nil {
			return skipped, err
		}
		refused, err := s.commit(ctx, access, chunk, found.Findings)
		if skipped = append(append(skipped, found.Skipped...), refused...); err != nil {
			return skipped, err
		}
	}
}

// chunk is as much of a conversation as one model call reads.
type chunk struct {
	conversation store.Conversation // as it was before
	through      int
	passage      reading.Passage
	prints       []string        // of the passage's messages
	verdicts     map[string]bool // the owner's answers about pending facts, by id
}

func (s Service) nextChunk(ctx context.Context, access store.Access, c store.Conversation) (chunk, error) {
	ch := chunk{conversation: c, through: c.Turns, passage: Passage(access), verdicts: map[string]bool{}}
	turns, err := s.Store.Turns(ctx, access.ID, c.ID, max(c.ExtractedThrough-1, 0), store.Paging{Limit: chunkTurns})
	if err != nil {
		return ch, err
	}
	prints, err := s.Store.Fingerprints(ctx, access.Subject())
	if err != nil {
		return ch, err
	}
	var previous store.Turn
	chars := 0
	for _, turn := range turns.Items {
		if turn.N > c.ExtractedThrough {
			if chars += utf8.RuneCountInString(turn.Message); chars > chunkChars && len(ch.prints) > 0 {
				break
			}
			ch.add(turn, previous, prints, access.Zone())
			ch.through = turn.N
		}
		previous = turn
	}
	return ch, nil
}

func (ch *chunk) add(turn, previous store.Turn, prints store.Fingerprints, zone *time.Location) {
	m := reading.Message{Text: turn.Message, Time: turn.At.In(zone), Before: previous.Reply}
	switch asked := previous.FollowUp; {
	case asked == nil:
	case asked.MemoryID == "":
		m.Asked = asked.Slot
	default:
		if yes, settled := verdict(turn.Message); settled {
			ch.verdicts[asked.MemoryID] = yes
			return
		}
		m.Before = "" // our question quotes the pending words, and they must not be read again
	}
	if p := fingerprint(turn.Message, previous.Reply); m.Text != "" && !alreadyRead(prints, ch.conversation, p, turn.At) {
		ch.passage.Messages, ch.prints = append(ch.passage.Messages, m), append(ch.prints, p)
	}
}

// read finds the claims in a passage, with one model call if it needs any.
func (s Service) read(ctx context.Context, access store.Access, p reading.Passage, lastResort bool) (reading.Result, error) {
	if len(p.Messages) == 0 {
		return reading.Result{}, nil
	}
	var err error
	if p.Known, err = s.known(ctx, access, p); err != nil {
		return reading.Result{}, err
	}
	if s.Model == nil || !p.NeedsModel() {
		return p.Rules(), nil
	}
	system, user := p.Prompt()
	req := llm.Request{System: system, Messages: []llm.Message{{Role: llm.User, Content: user}}, MaxTokens: replyTokens, Temperature: 0.1, JSON: true}
	var unreadable error
	for range asks {
		if err := s.Quota.ChargeJob(ctx, access.Identity); err != nil {
			return reading.Result{}, err
		}
		reply, err := s.Model.Generate(ctx, req)
		if errors.Is(err, llm.ErrRefused) {
			return p.Rules(), nil // the provider will never read these words
		}
		if err != nil {
			return reading.Result{}, fmt.Errorf("ask the model: %w", err)
		}
		metrics.Emit(ctx, metrics.Count("PromptTokens", reply.Usage.PromptTokens), metrics.Count("CompletionTokens", reply.Usage.CompletionTokens))
		var found reading.Result
		if found, unreadable = p.Read(reply.Text); unreadable == nil {
			return found, nil
		}
	}
	if lastResort {
		return p.Rules(), nil
	}
	return reading.Result{}, fmt.Errorf("read the model's reply: %w", unreadable)
}

// known returns the facts that the passage may repeat or contradict.
func (s Service) known(ctx context.Context, access store.Access, p reading.Passage) ([]memory.Fact, error) {
	owner, err := s.Store.Memory(ctx, access.SubjectOf(memory.Owner))
	if err != nil {
		return nil, err
	}
	var pet *memory.Set
	if access.Pet.ID != "" {
		if pet, err = s.Store.Memory(ctx, access.Subject()); err != nil {
			return nil, err
		}
	}
	var said strings.Builder
	for _, m := range p.Messages {
		said.WriteString(m.Text + "\n")
	}
	q := memory.Question{Text: said.String(), Now: s.Store.Now().In(access.Zone()), Lang: language.Detect(said.String(), access.Language)}
	q.Vector = s.Vectors.Query(ctx, q.Text)
	return Related(pet, owner, q, knownFacts), nil
}
