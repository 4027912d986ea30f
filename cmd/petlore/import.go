package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"petlore/shared/app"
	"petlore/shared/importer"
)

const noConsentNotice = `Without --consent, no text is stored for an owner who has not consented here: pets and scores go in, memories
and notes do not. If the owners consented in the old app, run again with --consent.`

func importFiles(ctx context.Context, c *call) error {
	var im importer.Importer
	dry := c.Bool("dry-run", false, "report what would happen, and change nothing")
	c.BoolVar(&im.Consent, "consent", false, "the owners consented, in the old app, to their words being stored")
	c.BoolVar(&im.Erased, "erased", false, "bring back the pets and accounts in the files that were erased after an earlier import")
	c.StringVar(&im.Collection, "collection", "", "the `collection` of any file whose name and columns do not settle it")
	c.StringVar(&im.Encoding, "encoding", "", "the `encoding` of the files that have no byte-order mark, such as gbk (default UTF-8)")
	where := c.targetFlags()
	names, err := c.parse()
	if err != nil {
		return err
	}
	files := make([]importer.File, len(names))
	for i, name := range names {
		files[i].Name = name
		if files[i].Data, err = os.ReadFile(name); err != nil {
			return err
		}
	}
	if *dry && where.absent() != nil {
		if where.data, err = os.MkdirTemp("", "petlore-"); err != nil { // opening the folder would create it
			return err
		}
		defer os.RemoveAll(where.data)
	}
	if !im.Consent {
		fmt.Fprintln(c.stderr, noConsentNotice)
	}
	progress := newProgress(c.stderr)
	im.Progress = func(done, owners int) { progress.say(done == owners, "%d of %d owners done", done, owners) }
	return where.withNew(ctx, c.stderr, func(a *app.App) error {
		if *dry {
			rehearsal, scratch, err := a.Rehearsal()
			if err != nil {
				return err
			}
			defer scratch.Close()
			a = rehearsal
		}
		im.Sessions, im.Records = a.Sessions, a.Records
		report, err := im.Run(ctx, files...)
		if err != nil && len(report.Files) == 0 {
			return err
		}
		printImport(c.stdout, report, *dry)
		switch {
		case err != nil:
			return fmt.Errorf("the import stopped, and can be run again to finish: %w", err)
		case len(report.Problems) > 0:
			return fmt.Errorf("not everything can be imported; problems: %d", len(report.Problems))
		}
		return nil
	})
}

func printImport(w io.Writer, r importer.Report, dry bool) {
	for _, f := range r.Files {
		fmt.Fprintf(w, "%s: %s, rows: %d\n", f.Name, f.Collection, f.Rows)
	}
	for _, n := range r.Notes {
		fmt.Fprintln(w, "note:", n)
	}
	for _, p := range r.Problems {
		fmt.Fprintln(w, "problem:", p)
	}
	for _, row := range []struct {
		name string
		importer.Tally
	}{{"pets", r.Pets}, {"memories", r.Memories}, {"check-ins", r.Checkins}, {"moods", r.Moods}, {"reminders", r.Reminders}, {"occurrences", r.Occurrences}} {
		if row.Tally == (importer.Tally{}) {
			continue
		}
		fmt.Fprintf(w, "%-10s %d added, %d already known", row.name, row.Added, row.Known)
		if row.Improved > 0 {
			fmt.Fprintf(w, ", %d improved", row.Improved)
		}
		fmt.Fprintln(w)
	}
	if dry {
		fmt.Fprintln(w, "This was a dry run: nothing was written.")
	}
}
