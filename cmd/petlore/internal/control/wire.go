package control

import (
	"errors"
	"slices"
	"time"

	"petlore/shared/store/table"
)

// A call is a POST of its argument in gob. The answer is a reply, or for a scan
// one for each item and a last one that is Done.
type reply[T any] struct {
	Value T
	Done  bool
	Err   *failure
}

// sentinels are the errors that callers of a table.Driver tell apart.
var sentinels = []error{table.ErrNotFound, table.ErrNewerFormat, table.ErrTooLarge, table.ErrNotCounter, table.ErrDamagedRow}

// failure is an error on its way between the processes.
type failure struct {
	Message  string
	Sentinel string // its message
	Conflict *table.ConflictError
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	f := &failure{Message: err.Error()}
	f.Conflict, _ = errors.AsType[*table.ConflictError](err)
	if i := slices.IndexFunc(sentinels, func(s error) bool { return errors.Is(err, s) }); i >= 0 {
		f.Sentinel = sentinels[i].Error()
	}
	return f
}

// err returns f as an error, which is nil if f is.
func (f *failure) err() error {
	if f == nil {
		return nil
	}
	return f
}

func (f *failure) Error() string { return f.Message }
func (f *failure) Is(target error) bool {
	return slices.Contains(sentinels, target) && target.Error() == f.Sentinel
}

func (f *failure) Unwrap() error {
	if f.Conflict == nil {
		return nil
	}
	return f.Conflict
}

// write is a table.Write with its condition spelled out.
type write struct {
	Op                        table.Op
	Item                      table.Item
	Absent, Exists, AtVersion bool
	Version                   string
}

func writeOf(w table.Write) write {
	version, at := w.If.Version()
	return write{w.Op, w.Item, w.If == table.Absent, w.If == table.Exists, at, version}
}

func (w write) write() table.Write {
	out := table.Write{Op: w.Op, Item: w.Item}
	switch {
	case w.Absent:
		out.If = table.Absent
	case w.Exists:
		out.If = table.Exists
	case w.AtVersion:
		out.If = table.AtVersion(w.Version)
	}
	return out
}

type addition struct {
	Key     table.Key
	Delta   int64
	Expires time.Time
}

type nothing struct{}
