package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"petlore/shared/api"
	"petlore/shared/civil"
	"petlore/shared/store"
)

// neverDue are the kinds of row among the jobs that nothing runs.
var neverDue = []store.JobKind{store.CheckedIn, store.Counted, store.Spent, store.Rated}

// causes give each kind of job something to do, beyond being queued for the scene's pet.
var causes = map[store.JobKind]func(context.Context, *scene, *store.Job) error{
	store.Review: nil, store.Remind: nil, store.Cue: nil,
	store.Extract: func(_ context.Context, s *scene, j *store.Job) error {
		j.Ref = s.conversationID
		s.clock += time.Hour
		return nil
	},
	store.Summarize: func(ctx context.Context, s *scene, j *store.Job) (err error) {
		j.Ref = s.conversationID
		for range turnsPerChat {
			req := s.next()
			req.ConversationID = j.Ref
			err = errors.Join(err, s.ask(ctx, req))
		}
		return err
	},
	store.Embed: func(_ context.Context, s *scene, _ *store.Job) error {
		s.vars["EMBED_BASE_URL"], s.vars["EMBED_MODEL"] = s.vars["LLM_BASE_URL"], flatModel
		return nil
	},
	store.Weekly: func(_ context.Context, s *scene, j *store.Job) error {
		j.Ref = s.now().Format(time.RFC3339)
		return nil
	},
	store.Send: func(_ context.Context, s *scene, j *store.Job) error {
		j.Ref = s.ids["{nid}"]
		return nil
	},
	store.Timer: func(_ context.Context, s *scene, _ *store.Job) error {
		s.clock += 10 * time.Hour // to the evening's dose
		return nil
	},
	store.Morning: func(_ context.Context, s *scene, j *store.Job) error {
		j.Ref = string(civil.DateOf(s.local()))
		return nil
	},
	store.Erase: func(ctx context.Context, s *scene, j *store.Job) error {
		j.PetID = ""
		return s.call(ctx, "DELETE /me?confirm=true", nil, nil)
	},
	store.Visit: func(_ context.Context, s *scene, _ *store.Job) error {
		s.clock += 24 * time.Hour
		return nil
	},
	store.Health: func(_ context.Context, _ *scene, j *store.Job) error {
		j.OwnerID, j.PetID = "", ""
		return nil
	},
}

// jobCorners lists every kind of job, and the schedule that sweeps for them.
func jobCorners() (corners []corner, err error) {
	for _, kind := range slices.DeleteFunc(store.JobKinds(), func(k store.JobKind) bool { return slices.Contains(neverDue, k) }) {
		if _, known := causes[kind]; !known {
			return nil, fmt.Errorf("nothing causes a job of kind %s", kind)
		}
		corners = append(corners, corner{name: string(kind), cold: func(ctx context.Context, s *scene) (func() (int, error), error) { return s.queue(ctx, kind) }})
	}
	return append(corners, corner{name: "sweep", cold: func(ctx context.Context, s *scene) (func() (int, error), error) {
		upkeep, err := s.coldFunction("upkeep")
		return func() (int, error) { return 0, upkeep.Schedule(ctx, s.now()) }, err
	}}), nil
}

// queue makes a job due, and returns what runs it as a Lambda event.
func (s *scene) queue(ctx context.Context, kind store.JobKind) (func() (int, error), error) {
	job := store.Job{Kind: kind, OwnerID: s.access.ID, PetID: s.access.Pet.ID}
	err := s.restart(ctx)
	if cause := causes[kind]; cause != nil && err == nil {
		err = cause(ctx, s, &job)
	}
	if err != nil {
		return nil, err
	}
	if err := s.Store.Update(ctx, store.Scope{}, func(tx *store.Tx) error { tx.Enqueue(job); return nil }); err != nil {
		return nil, err
	}
	function, err := s.coldFunction(s.jobs[len(s.jobs)-1].function)
	for name := range s.vars {
		if strings.HasPrefix(name, "EMBED_") {
			delete(s.vars, name)
		}
	}
	payload, _ := json.Marshal(api.JobEvent{Job: &job}) // of plain types
	return func() (int, error) {
		if _, err := function.Invoke(ctx, payload); err != nil {
			return 0, err
		}
		return 0, s.Store.Update(ctx, store.Scope{}, func(tx *store.Tx) error { // a failed job is only put off
			left, _, err := tx.Job(ctx, job)
			if left.Attempts > 0 {
				return errors.New("the job failed")
			}
			return err
		})
	}, err
}
