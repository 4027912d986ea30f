package chat

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"unicode/utf8"

	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/quota"
	"petlore/shared/reading"
	"petlore/shared/store"
)

const (
	summarizeAfter = 2000 // characters not yet summarised
	keptTurns      = 3    // the last six messages stay word for word
	foldChars      = 8000 // of messages in one model call
	foldTurns      = 200  // in one run of the job
	summaryTokens  = 400
	maxSummary     = 1000 // characters; the model is asked for far fewer
	excerptTokens  = 140  // about 200 Chinese characters
	excerptChars   = 80   // from any one message
)

// Summarizer folds old messages into a running summary.
type Summarizer struct {
	Store *store.Store
	Model llm.Model // nil for none
	Quota quota.Meter
}

// SummaryRequest is a client's own conversation.
type SummaryRequest struct {
	Messages []reading.TranscriptMessage `json:"messages"`
	Summary  string                      `json:"summary,omitempty" doc:"An earlier summary to continue"`
}

// Summary is the result. A degraded one is excerpts of the owner's own words.
type Summary struct {
	Summary  string `json:"summary"`
	Degraded bool   `json:"degraded"`
}

// Summarize folds a client's messages. It stores nothing.
func (s Summarizer) Summarize(ctx context.Context, access store.Access, req SummaryRequest) (Summary, error) {
	if utf8.RuneCountInString(req.Summary) > reading.MaxMessage {
		return Summary{}, fault.TooLong.At("summary", "summary is over the limit of %d characters", reading.MaxMessage)
	}
	messages, err := reading.CleanTranscript("messages", req.Messages)
	if err != nil {
		return Summary{}, err
	}
	earlier, messages := splitSummary(messages)
	summary := req.Summary + earlier
	for s.Model != nil && len(messages) > 0 {
		if err := s.Quota.Charge(ctx, access.Identity); err != nil {
			return Summary{}, err
		}
		folded, rest, err := s.fold(ctx, access.Identity, summary, messages)
		if err != nil {
			slog.WarnContext(ctx, "model did not summarise", "error", err)
			break
		}
		summary, messages = folded, rest
	}
	if len(messages) == 0 {
		return Summary{Summary: summary}, nil
	}
	return Summary{Summary: excerpts(summary, messages), Degraded: true}, nil
}

func needsSummary(c store.Conversation) bool {
	return c.Unsummarized > summarizeAfter && c.Turns-c.SummarizedThrough > keptTurns
}

// Job folds all but the last turns of a stored conversation.
func (s Summarizer) Job(ctx context.Context, job store.Job) error {
	access, err := s.Store.Open(ctx, job.OwnerID, job.PetID)
	if err != nil {
		return err
	}
	before, err := s.Store.Conversation(ctx, job.OwnerID, job.Ref)
	if err != nil || s.Model == nil || !access.Consents() || !needsSummary(before) {
		return err
	}
	limit := min(before.Turns-before.SummarizedThrough-keptTurns, foldTurns)
	turns, err := s.Store.Turns(ctx, job.OwnerID, job.Ref, before.SummarizedThrough, store.Paging{Limit: limit})
	if err != nil || len(turns.Items) == 0 {
		return err
	}
	summary := before.Summary
	for messages := spoken(turns.Items); len(messages) > 0; {
		if err := s.Quota.ChargeJob(ctx, access.Identity); err != nil {
			return err
		}
		if summary, messages, err = s.fold(ctx, access.Identity, summary, messages); err != nil {
			return err
		}
	}
	return s.Store.Update(ctx, access.TextScope(), func(tx *store.Tx) error {
		c, err := tx.Conversation(ctx, job.Ref)
		if err != nil || c.SummarizedThrough != before.SummarizedThrough {
			return err // or another run has done it
		}
		c.Summary, c.SummarizedThrough = summary, turns.Items[len(turns.Items)-1].N
		c.Unsummarized -= length(turns.Items...)
		tx.PutConversation(c)
		return nil
	})
}

// fold adds as many messages to a summary as one model call may take, and
// returns the rest.
func (s Summarizer) fold(ctx context.Context, identity, summary string, messages []reading.TranscriptMessage) (string, []reading.TranscriptMessage, error) {
	type line struct {
		Owner   quoted `json:"owner,omitempty"`
		Advisor quoted `json:"advisor,omitempty"`
	}
	input := struct {
		Summary  quoted `json:"summarySoFar,omitempty"`
		Messages []line `json:"newMessages"`
	}{Summary: quoted(summary)}
	lang := languageOf(messages)
	for chars := 0; len(messages) > 0 && chars < foldChars; messages = messages[1:] {
		m := messages[0]
		chars += utf8.RuneCountInString(m.Content)
		if m.Role == reading.UserRole {
			input.Messages = append(input.Messages, line{Owner: quoted(m.Content)})
		} else {
			input.Messages = append(input.Messages, line{Advisor: quoted(m.Content)})
		}
	}
	reply, err := s.Model.Generate(ctx, llm.Request{
		System:      text("summary", lang),
		Messages:    []llm.Message{{Role: llm.User, Content: asData(input)}},
		MaxTokens:   summaryTokens,
		Temperature: 0.2,
	})
	if err == nil && reply.Text == "" {
		err = errors.New("the reply is empty")
	}
	if err != nil {
		s.Quota.Failed(ctx, identity, err)
		return "", nil, fmt.Errorf("summarise: %w", err)
	}
	return language.Clip(reply.Text, maxSummary), messages, nil
}

// excerpts stands in for a summary: the start of what the owner said, in order.
func excerpts(summary string, messages []reading.TranscriptMessage) string {
	var said []string
	tokens := 0
	for _, m := range messages {
		if m.Role == reading.UserRole && !language.IsFiller(m.Content) && tokens < excerptTokens {
			excerpt := language.Clip(m.Content, excerptChars)
			said, tokens = append(said, excerpt), tokens+language.Tokens(excerpt)
		}
	}
	if len(said) > 0 {
		summary += " " + phrases().OwnerSaid.In(languageOf(messages)) + strings.Join(said, " / ")
	}
	return language.Clip(strings.TrimSpace(summary), maxSummary)
}

func languageOf(messages []reading.TranscriptMessage) language.Lang {
	var said strings.Builder
	for _, m := range messages {
		if m.Role == reading.UserRole {
			said.WriteString(m.Content + " ")
		}
	}
	return language.Detect(said.String(), language.Chinese)
}
