// Package embedded reads the prompts, phrases and word lists that are compiled
// into the binary. A missing or malformed one is a programming error, and panics.
package embedded

import (
	"embed"
	"encoding/json"
	"sync"
)

// File returns the text of a file.
func File(files embed.FS, name string) string {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// JSON returns a function that gives data as a T. It decodes on the first call, so
// a package-level variable costs a cold start nothing. Callers share the result.
func JSON[T any](data []byte) func() T {
	return sync.OnceValue(func() (v T) {
		if err := json.Unmarshal(data, &v); err != nil {
			panic(err)
		}
		return v
	})
}
