package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"petlore/cmd/petlore/internal/backup"
	"petlore/shared/app"
	"petlore/shared/ids"
	"petlore/shared/store"
	"petlore/shared/store/table"
)

const keyLeftOut = "the identity key also signs tokens, so the backup does not hold it; to restore it, set IDENTITY_KEY to the TOKEN_SECRET that it was taken under"

// salvagedSuffix ends the name of a backup that lacks damaged rows, so that it never replaces a whole one.
const salvagedSuffix = ".salvaged"

func backUp(ctx context.Context, c *call) error {
	replace := c.Bool("replace", false, "replace FILE if it exists, once the new backup is whole")
	where := c.targetFlags()
	args, err := c.parse()
	if err != nil {
		return err
	}
	name := args[0]
	if info, err := os.Stat(name); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !*replace) {
		return fmt.Errorf("%s exists; name a new file, or give --replace to write over a file", name)
	}
	where.salvage = true
	return where.with(ctx, func(a *app.App) error {
		var done tally
		write := func(w io.Writer) (_ string, err error) {
			if done, err = writeBackup(ctx, a, where.stack != "", w, c.stderr); done.lost > 0 {
				name += salvagedSuffix
			}
			return name, err
		}
		if name == "-" {
			_, err = write(c.stdout)
		} else if err = writeWhole(name, write); err == nil {
			fmt.Fprintf(c.stdout, "Backed up %d rows to %s.\n", done.rows, name)
		}
		switch {
		case err != nil:
			return fmt.Errorf("no backup was made: %w", err)
		case done.lost > 0:
			return fmt.Errorf("the backup has every row but the %d named above", done.lost)
		}
		return nil
	})
}

// tally counts the rows that are in a backup, and the damaged ones that are not.
type tally struct{ rows, lost int }

// writeBackup writes every row that has not expired.
func writeBackup(ctx context.Context, a *app.App, byOwner bool, to, stderr io.Writer) (done tally, err error) {
	now := a.Store.Now().UTC()
	header := backup.Header{ID: ids.New(), TakenAt: now}
	if header.SetKey(string(a.Sessions.IdentityKey), a.Settings.TokenSecret); header.IdentityKey == "" {
		fmt.Fprintln(stderr, "Note:", keyLeftOut)
	}
	w, err := backup.NewWriter(to, header)
	if err != nil {
		return done, err
	}
	progress := newProgress(stderr)
	add := func(item table.Item) error {
		if !item.Expires.IsZero() && item.Expires.Before(now) {
			return nil
		}
		progress.say(false, "%d rows so far", w.Rows())
		return w.Add(item)
	}
	scanner := a.Driver().(table.Scanner) // every target's driver is one
	if byOwner {
		err = a.Store.DumpByOwner(ctx, scanner, add)
	} else {
		done.lost, err = dumpSnapshot(ctx, scanner, a.Store.Salvage(), add, stderr)
	}
	if err != nil {
		return done, err
	}
	done.rows = w.Rows()
	return done, w.Finish()
}

// dumpSnapshot is for a data file, whose scan is of one moment. It names each
// damaged row that cannot be made again, and returns their number.
func dumpSnapshot(ctx context.Context, scanner table.Scanner, salvage store.Salvage, emit func(table.Item) error, stderr io.Writer) (lost int, err error) {
	for item, err := range scanner.Scan(ctx, table.Names()...) {
		if errors.Is(err, table.ErrDamagedRow) {
			if !store.Derived(item.Key) {
				lost++
				fmt.Fprintln(stderr, "Left out:", err)
			}
			continue
		}
		if err == nil {
			salvage.Note(item)
			err = emit(item)
		}
		if err != nil {
			return lost, err
		}
	}
	if lost > 0 {
		for _, item := range salvage.StandIns() {
			err = cmp.Or(err, emit(item))
		}
	}
	return lost, err
}

// writeWhole makes a file, for its user alone, that has its name only once it is
// complete and on the disk. write may choose another name in the same folder.
func writeWhole(name string, write func(io.Writer) (string, error)) error {
	file, err := os.CreateTemp(filepath.Dir(name), filepath.Base(name)+".*.partial")
	if err != nil {
		return err
	}
	name, err = write(file)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
