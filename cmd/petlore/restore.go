package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"petlore/cmd/petlore/internal/backup"
	"petlore/cmd/petlore/internal/control"
	"petlore/shared/app"
	"petlore/shared/store"
)

func restore(ctx context.Context, c *call) (err error) {
	verify := c.Bool("verify", false, "only read the file through, and say whether it is whole")
	showKey := c.Bool("show-key", false, "only print the identity key that the backup was made under")
	where := c.targetFlags()
	args, err := c.parse()
	if err != nil {
		return err
	}
	source, release, err := openToReread(args[0])
	if err != nil {
		return err
	}
	defer release()
	file, err := backup.Open(source)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", args[0], err)
	case *showKey && file.IdentityKey == "":
		return errors.New(keyLeftOut)
	case *showKey:
		_, err = fmt.Fprintln(c.stdout, file.IdentityKey)
		return err
	case *verify:
		_, err = fmt.Fprintf(c.stdout, "%s is whole: %d rows as of %s.\n", args[0], file.Count, file.TakenAt.Format(time.RFC3339))
		return err
	}

	into, err := where.destination(ctx, file.Header)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, into.close()) }()
	r, err := store.New(into.tables, store.Options{}).BeginRestore(ctx, into.tables, file.ID)
	if err != nil {
		return err
	}
	if r.Done() > 0 {
		fmt.Fprintf(c.stderr, "Resuming after row %d.\n", r.Done())
	}
	progress := newProgress(c.stderr)
	if err = into.keepKey(); err == nil {
		err = r.Run(ctx, file.Rows, func() { progress.say(false, "%d of %d rows", r.Done(), file.Count) })
	}
	if err != nil {
		return fmt.Errorf("the restore stopped at row %d of %d, and can be run again to finish: %w", r.Done(), file.Count, err)
	}
	_, err = fmt.Fprintf(c.stdout, "Restored %d rows as of %s.\n", file.Count, file.TakenAt.Format(time.RFC3339))
	return err
}

// openToReread opens a file, or for "-" standard input. A restore reads its backup
// several times, so what comes from a pipe is kept in a temporary file.
func openToReread(name string) (_ *os.File, release func(), err error) {
	in := os.Stdin
	if name != "-" {
		if in, err = os.Open(name); err != nil {
			return nil, nil, err
		}
	}
	if info, err := in.Stat(); err == nil && info.Mode().IsRegular() {
		return in, func() { _ = in.Close() }, nil
	}
	defer in.Close()
	kept, err := os.CreateTemp("", "petlore-restore-*")
	if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(kept.Name()) // now, so that no kill leaves it behind; Windows waits for release
	release = func() { _, _ = kept.Close(), os.Remove(kept.Name()) }
	if _, err := io.Copy(kept, in); err != nil {
		release()
		return nil, nil, fmt.Errorf("read %s: %w", name, err)
	}
	return kept, release, nil
}

// destination is a target's bare tables, which a restore may fill.
type destination struct {
	tables         control.Tables
	keepKey, close func() error
}

// destination refuses a target that would not find a backup's accounts. Only a
// folder at rest can be given the backup's identity key; the others have their own.
func (t *target) destination(ctx context.Context, h backup.Header) (destination, error) {
	nothing := func() error { return nil }
	vars, err := t.variables(ctx)
	if err != nil {
		return destination{}, err
	}
	sameKey := h.MadeUnder(cmp.Or(vars["IDENTITY_KEY"], vars["TOKEN_SECRET"]))
	wrongKey := func(fix string) error {
		if h.IdentityKey == "" {
			return errors.New(keyLeftOut)
		}
		return fmt.Errorf("the backup was made under another identity key, which --show-key prints; %s", fix)
	}
	if server, ok := t.server(ctx); ok {
		if !sameKey {
			return destination{}, wrongKey("stop petlore serve and run this again, or start it with that key as IDENTITY_KEY")
		}
		return destination{server, nothing, server.Close}, nil
	}
	if t.stack != "" {
		if !sameKey {
			return destination{}, wrongKey("store it as the parameter " + vars["SECRETS_PATH"] + "/IDENTITY_KEY and restart the functions")
		}
		tables, err := app.Stack(t.stack).Tables(ctx)
		return destination{tables, nothing, nothing}, err
	}
	keepKey := nothing
	switch {
	case vars["IDENTITY_KEY"] == "" && h.IdentityKey != "":
		keepKey = func() error { return t.folder().KeepIdentityKey(h.IdentityKey) }
	case !sameKey:
		return destination{}, wrongKey("set IDENTITY_KEY to that key, or unset it")
	}
	db, err := t.folder().Tables()
	return destination{db, keepKey, db.Close}, err
}
