package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"petlore/shared/app"
	"petlore/shared/store"
	"petlore/shared/store/table"
)

// commandLines has how each command is run in a folder that [scene.save] has filled,
// or "" for one that reads no owner's data, or whose work the routes are.
var commandLines = map[string]string{
	"serve": "", "eval": "", "check": "", "version": "",
	"invoke":      "records -e event.json --data data",
	"token":       openID + " --data data",
	"import":      "export.json --consent --data new",
	"disable":     openID + " --undo --data data",
	"health":      "--data data",
	"usage":       "--data data",
	"quota":       openID + " --data data",
	"feedback":    "--data data",
	"corrections": "--data data",
	"backup":      "- --data data",
	"restore":     "backup --data new",
}

var commandInHelp = regexp.MustCompile(`(?m)^  (\w+)`)

// commandCorners lists the commands of `petlore help`.
func (b *bench) commandCorners(ctx context.Context) (corners []corner, err error) {
	binary, err := filepath.Abs(filepath.Join(b.tools, "petlore"))
	if err != nil {
		return nil, err
	}
	help, err := exec.CommandContext(ctx, binary, "help").Output()
	folders := map[*scene]string{}
	for _, found := range commandInHelp.FindAllStringSubmatch(string(help), -1) {
		name := found[1]
		line, known := commandLines[name]
		if !known {
			return nil, fmt.Errorf("there is no command line for petlore %s", name)
		}
		if line == "" {
			continue
		}
		corners = append(corners, corner{name: "petlore " + name, cold: func(ctx context.Context, s *scene) (func() (int, error), error) {
			if folders[s] == "" {
				folders[s] = filepath.Join(b.scratch, s.access.Pet.ID)
				if err := s.save(ctx, binary, folders[s]); err != nil {
					return nil, err
				}
			}
			return func() (int, error) { return s.command(ctx, binary, folders[s], name+" "+line) }, os.RemoveAll(filepath.Join(folders[s], "new"))
		}})
	}
	return corners, err
}

// command returns how many bytes a command prints.
func (s *scene) command(ctx context.Context, binary, folder, line string) (int, error) {
	var log bytes.Buffer
	cmd := exec.CommandContext(ctx, binary, strings.Fields(line)...)
	cmd.Dir, cmd.Env, cmd.Stderr = folder, []string{"TOKEN_SECRET=" + tokenSecret}, &log
	out, err := cmd.Output()
	if err != nil {
		return 0, fmt.Errorf("%w: %.500s", err, &log)
	}
	return len(out), nil
}

// save fills a folder with the scene's data, a backup, the owner's export and an event.
func (s *scene) save(ctx context.Context, binary, folder string) error {
	var rows []table.Write
	for item, err := range s.db.Scan(ctx, table.Names()...) {
		if err != nil {
			return err
		}
		rows = append(rows, table.Write{Op: table.Put, Item: item})
	}
	db, err := app.Folder(filepath.Join(folder, "data")).Tables()
	if err != nil {
		return err
	}
	if err := errors.Join(commitAll(ctx, db, rows), db.Close(), s.restart(ctx)); err != nil {
		return err
	}
	export, err := s.export(ctx)
	_, failure := s.command(ctx, binary, folder, "backup backup --data data")
	return errors.Join(err, failure,
		os.WriteFile(filepath.Join(folder, "export.json"), export, 0o600),
		os.WriteFile(filepath.Join(folder, "event.json"), fmt.Appendf(nil, `{"userInfo":{"openId":%q},"path":"/me/today"}`, openID), 0o600))
}

// export returns the owner's records, one a line.
func (s *scene) export(ctx context.Context) (lines []byte, err error) {
	for cursor, more := "", true; more && err == nil; more = cursor != "" {
		var page store.Page[json.RawMessage]
		err = s.call(ctx, "GET /me/export?cursor="+url.QueryEscape(cursor), nil, &page)
		for _, record := range page.Items {
			lines = append(append(lines, record...), '\n')
		}
		cursor = page.NextCursor
	}
	return lines, err
}
