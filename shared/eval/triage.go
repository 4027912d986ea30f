package eval

import (
	"context"
	"errors"
	"io"

	"petlore/shared/language"
	"petlore/shared/triage"
)

type triageCase struct {
	ID, Species, Name, Text string
	Urgent                  *bool
}

func (c triageCase) check() error {
	switch {
	case blank(c.Text):
		return errors.New("text is missing")
	case c.Urgent == nil:
		return errors.New("urgent is missing; it must be true or false")
	}
	return checkSpecies(c.Species)
}

// Triage scores which messages raise an alarm. It uses no model.
func Triage(ctx context.Context, file io.Reader, opts Options) (Report, error) {
	lines, err := readLines[triageCase](file)
	if err != nil {
		return Report{}, err
	}
	report := Report{Misses: []Miss{}}
	var caught, falseAlarms share
	err = each(ctx, lines, opts, func(l line[triageCase]) error {
		c := l.value
		alarm := triage.Assess(c.Text, triage.Pet{Species: c.Species, Name: c.Name}, language.English).Urgent
		report.Cases++
		if *c.Urgent {
			caught.add(alarm != nil)
		} else {
			falseAlarms.add(alarm != nil)
		}
		switch {
		case *c.Urgent && alarm == nil:
			report.miss(l.name(c.ID), c.Text, "emergency missed")
		case !*c.Urgent && alarm != nil:
			report.miss(l.name(c.ID), c.Text, "false alarm: %s", alarm.Reason)
		}
		return nil
	})
	report.addShare("caught", caught)
	report.addShare("falseAlarms", falseAlarms)
	return report, err
}
