package store

import (
	"context"

	"petlore/shared/store/table"
)

// Probe reports whether a table can be read by its keys, and Jobs also by due
// time. It looks in a partition that holds nothing.
func (s *Store) Probe(ctx context.Context, name table.Name) error {
	q := table.Query{Table: name, Partition: "probe", From: "probe", Limit: 1}
	_, err := s.driver.Query(ctx, q)
	if err == nil && name == table.Jobs {
		q.ByDue = true
		_, err = s.driver.Query(ctx, q)
	}
	return err
}
