package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"petlore/shared/store/table"
)

// tries is how often each corner is run. The quickest counts.
const tries = 3

const bothOwners = ": an ordinary owner → one with ten times everything"

// A corner is one route, job or command.
type corner struct {
	name string
	// Each way makes a run ready, and returns the part to be timed, which says how many bytes it returned.
	warm, cold way // warm may be nil
}

type way func(context.Context, *scene) (run func() (returned int, err error), err error)

// effort is what a run of a corner took.
type effort struct {
	took           time.Duration
	read, returned int // bytes
}

// span is a corner's effort for an ordinary owner, and for one with ten times as much.
type span [2]effort

func (s span) growth() float64 { return float64(s[1].took) / float64(s[0].took) }

// excess is the time that the larger owner waits beyond what the larger answer explains.
func (s span) excess() time.Duration {
	longer := max(1, float64(s[1].returned)/float64(max(s[0].returned, 1)))
	return s[1].took - time.Duration(longer*float64(s[0].took))
}

func (s span) times() string {
	if s[0].took == 0 {
		return ""
	}
	return fmt.Sprintf("%s → %s, %.1f×", milliseconds(s[0].took), milliseconds(s[1].took), s.growth())
}

func kilobytes(ordinary, large int) string {
	if large == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f → %.1f", float64(ordinary)/1024, float64(large)/1024)
}

// wide times every route, job and command for both owners.
func (b *bench) wide(ctx context.Context) error {
	return b.withScenes(ctx, func(ordinary, large *scene) error {
		routes, err := routeCorners(ctx, ordinary)
		if err != nil {
			return err
		}
		jobs, err := jobCorners()
		if err != nil {
			return err
		}
		commands, err := b.commandCorners(ctx)
		if err != nil {
			return err
		}
		scenes := [2]*scene{ordinary, large}
		return errors.Join(
			survey(ctx, "Every route", routes, scenes),
			survey(ctx, "Every job", jobs, scenes),
			survey(ctx, "Every command", commands, scenes))
	})
}

// survey prints a table of corners, with the greatest excess first.
func survey(ctx context.Context, title string, corners []corner, scenes [2]*scene) error {
	type line struct {
		name       string
		warm, cold span
	}
	lines := make([]line, len(corners))
	var failures []error
	for i, c := range corners {
		lines[i].name = c.name
		for size, s := range scenes {
			var warmErr, coldErr error
			lines[i].warm[size], warmErr = s.measure(ctx, c.warm)
			lines[i].cold[size], coldErr = s.measure(ctx, c.cold)
			if err := cmp.Or(warmErr, coldErr); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
				break
			}
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.cold.excess(), a.cold.excess()) })
	heading(title+bothOwners, "", "Cold", "Warm", "KB read cold", "KB returned")
	for _, l := range lines {
		row("`"+l.name+"`", l.cold.times(), l.warm.times(), kilobytes(l.cold[0].read, l.cold[1].read), kilobytes(l.cold[0].returned, l.cold[1].returned))
	}
	return errors.Join(failures...)
}

// measure runs a corner, each time from the same data and clock.
func (s *scene) measure(ctx context.Context, prepare way) (best effort, err error) {
	if s.journal == nil {
		s.journal = &journal{Driver: s.db, before: map[table.Key]table.Write{}}
		s.driver, s.handler = s.journal, nil
	}
	for i := 0; i < tries && prepare != nil; i++ {
		e, err := s.try(ctx, prepare)
		if err != nil {
			return best, err
		}
		if i == 0 || e.took < best.took {
			best = e
		}
	}
	return best, nil
}

func (s *scene) try(ctx context.Context, prepare way) (e effort, err error) {
	defer func(clock time.Duration) {
		wrote, failure := s.journal.rewind(ctx)
		if s.clock, s.jobs, err = clock, nil, errors.Join(err, failure); wrote {
			s.handler = nil // its cache is ahead of the data
		}
	}(s.clock)
	run, err := prepare(ctx, s)
	if err != nil {
		return e, err
	}
	s.journal.bytesRead.Store(0)
	e.took, err = timed(func() (err error) { e.returned, err = run(); return err })
	e.read = int(s.journal.bytesRead.Load())
	return e, err
}
