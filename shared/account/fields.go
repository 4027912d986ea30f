package account

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"petlore/shared/civil"
	"petlore/shared/fault"
	"petlore/shared/store"
)

// This file applies the fields that a request names. Each function leaves its
// field alone when the request has nil for it.

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func setName(name string, field, value *string) error {
	if value == nil {
		return nil
	}
	if *field = strings.TrimSpace(*value); utf8.RuneCountInString(*field) > store.MaxName {
		return fault.TooLong.At(name, "%s is over the limit of %d characters", name, store.MaxName)
	}
	return nil
}

func setOneOf[T ~string](name string, field, value *T, allowed ...T) error {
	if value != nil && !slices.Contains(allowed, *value) {
		return fault.NotAChoice.At(name, "%s must be one of %q", name, allowed)
	}
	set(field, value)
	return nil
}

func setBirthday(field *civil.Date, value *string, now time.Time) (err error) {
	if value == nil {
		return nil
	}
	if *field, err = civil.ParseField("birthday", *value); *field > civil.DateOf(now) {
		return fault.InFuture.At("birthday", "birthday is in the future")
	}
	return err
}
