package language

import (
	"embed"
	"iter"
	"strings"

	"petlore/shared/embedded"
)

//go:embed words
var wordFiles embed.FS

func wordFile(name string) string { return embedded.File(wordFiles, "words/"+name+".txt") }

// dataLines yields the lines of a word file that are neither blank nor comments.
func dataLines(source string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(source) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}
