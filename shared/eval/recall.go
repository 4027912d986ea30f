package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"petlore/shared/civil"
	"petlore/shared/language"
	"petlore/shared/record"
	"petlore/shared/store"
)

type recallPet struct {
	profile
	Lang      language.Lang
	Facts     []recallFact
	Questions []recallQuestion

	number int               // in the file, from 1
	access store.Access      // zero until the pet is stored
	stored map[string]string // the memory's id for each of the file's
}

type recallFact struct {
	record.NewMemory
	ID      string
	DaysAgo int
}

type recallQuestion struct {
	Text, Kind string
	Needs      []string

	name string
	pet  *recallPet
}

// Recall scores which of the facts that a question needs are put in front of the model. If a model
// is set, it first gives the facts their cues.
func Recall(ctx context.Context, file io.Reader, opts Options) (Report, error) {
	questions, err := readQuestions(file)
	if err != nil {
		return Report{}, err
	}
	r, err := newRig(ctx, opts)
	if err != nil {
		return Report{}, err
	}
	run := recallRun{rig: r}
	run.report.Embedder = r.Settings.Embed.Model
	if r.Cues().Model != nil {
		run.report.Model = cmp.Or(r.Settings.ExtractModel, r.Settings.LLM.Model)
	}
	err = each(ctx, questions, opts, func(q recallQuestion) error { return run.score(ctx, q) })
	if err := errors.Join(err, r.finish()); err != nil {
		return Report{}, err
	}
	run.report.addShare("recall", run.all)
	run.report.addShare("safetyRecall", run.safety)
	run.report.addNumber("meanTokens", float64(run.tokens)/float64(run.report.Cases))
	run.report.addNumber("largestTokens", float64(run.largest))
	return run.report, nil
}

type recallRun struct {
	*rig
	all, safety     share
	tokens, largest int
}

func (r *recallRun) score(ctx context.Context, q recallQuestion) error {
	if q.pet.stored == nil {
		if err := r.load(ctx, q.pet); err != nil {
			return fmt.Errorf("pet %.40q: %w", q.pet.Name, err)
		}
	}
	recalled, err := r.Memories().Recall(ctx, q.pet.access, q.Text)
	if err := errors.Join(err, r.embedder.failure); err != nil {
		return fmt.Errorf("%s: %w", q.name, err)
	}
	r.report.scored(q.name)
	r.tokens, r.largest = r.tokens+recalled.Tokens, max(r.largest, recalled.Tokens)
	for _, id := range q.Needs {
		found := slices.ContainsFunc(recalled.Memories, func(m record.PreviewMemory) bool { return m.ID == q.pet.stored[id] })
		r.all.add(found)
		if q.Kind == "safety" {
			r.safety.add(found)
		}
		if !found {
			r.report.miss(q.name, q.Text, "not recalled: %s", q.pet.Facts[q.pet.index(id)].Content)
		}
	}
	return nil
}

// load stores a pet and its facts, oldest first as they would have been told.
func (r *recallRun) load(ctx context.Context, p *recallPet) (err error) {
	r.clock.set(today)
	if p.access, err = r.adopt(ctx, p.Lang, p.profile); err != nil {
		return err
	}
	p.stored = map[string]string{}
	slices.SortStableFunc(p.Facts, func(a, b recallFact) int { return b.DaysAgo - a.DaysAgo })
	for _, f := range p.Facts {
		if f.Date == "" {
			f.Date = string(civil.DateOf(today).AddDays(-f.DaysAgo))
		}
		if p.stored[f.ID], err = r.remember(ctx, p.access, f.NewMemory); err != nil {
			return fmt.Errorf("fact %.40q: %w", f.ID, err)
		}
	}
	if err := r.cue(ctx, p); err != nil {
		return err
	}
	return r.embed(ctx, p.access)
}

// cue does what upkeep would in its nights. A batch that goes unanswered is an error, since the
// score without its cues would pass for the model's.
func (r *recallRun) cue(ctx context.Context, p *recallPet) error {
	batches, err := r.Cues().Batches(ctx, p.access, len(p.Facts))
	if err != nil {
		return err
	}
	for i, facts := range batches {
		id := fmt.Sprintf("pet%d-cues%d", p.number, i+1)
		if err := r.batch.begin(id); err != nil {
			return err
		}
		callCtx, cancel := context.WithTimeout(ctx, answerTimeout)
		err := r.Cues().Give(callCtx, p.access, facts)
		cancel()
		if recording := r.batch != nil && r.batch.requests != nil; err != nil && !recording {
			return fmt.Errorf("%s got no cues, so there is no score: %w", id, err)
		}
	}
	return nil
}

func readQuestions(file io.Reader) (questions []recallQuestion, err error) {
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	var set struct{ Pets []recallPet }
	if err := decode(text, 1, &set); err != nil {
		return nil, err
	}
	for i := range set.Pets {
		p := &set.Pets[i]
		p.number = i + 1
		if err := p.check(); err != nil {
			return nil, fmt.Errorf("pets[%d]: %w", i, err)
		}
		for j, q := range p.Questions {
			q.name, q.pet = fmt.Sprintf("%s #%d", p.Name, j+1), p
			questions = append(questions, q)
		}
	}
	if questions == nil {
		return nil, fmt.Errorf("%w: it needs pets, with facts and questions", errNoCases)
	}
	return questions, nil
}

func (p *recallPet) check() error {
	for i, f := range p.Facts {
		if f.ID == "" || p.index(f.ID) != i {
			return fmt.Errorf("facts[%d]: id %.40q is empty or used before", i, f.ID)
		}
	}
	for i, q := range p.Questions {
		if blank(q.Text) || len(q.Needs) == 0 {
			return fmt.Errorf("questions[%d]: text or needs is missing", i)
		}
		for _, id := range q.Needs {
			if p.index(id) < 0 {
				return fmt.Errorf("questions[%d]: needs %.40q, which is not the id of one of this pet's facts", i, id)
			}
		}
	}
	return checkSpecies(p.Species)
}

func (p *recallPet) index(id string) int {
	return slices.IndexFunc(p.Facts, func(f recallFact) bool { return f.ID == id })
}
