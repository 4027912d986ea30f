package llm

import (
	"bytes"
	"strings"
	"unicode"
)

var reasoningTags = []string{"<think>", "</think>", "<thinking>", "</thinking>", "<mm:think>", "</mm:think>"}

// A reasoningFilter removes a model's reasoning from its answer, along with the
// space at either end. How the input is split makes no difference to the result.
type reasoningFilter struct {
	text     []byte // the answer so far
	given    int    // how much of text take has returned
	pending  string // what may turn out to be a tag
	thinking bool
	sawTag   bool
	unopened bool // the first tag closed reasoning that had no opening one
}

func (f *reasoningFilter) write(piece string) {
	s := f.pending + piece
	for f.pending = ""; s != ""; {
		if i := strings.IndexByte(s, '<'); i != 0 {
			if i < 0 {
				i = len(s)
			}
			f.keep(s[:i])
			s = s[i:]
			continue
		}
		switch tag, maybe := leadingTag(s); {
		case tag != "":
			f.meet(tag)
			s = s[len(tag):]
		case maybe:
			f.pending = s
			return
		default:
			f.keep("<")
			s = s[1:]
		}
	}
}

// leadingTag returns the tag that s starts with, or whether more text could
// make it start with one.
func leadingTag(s string) (tag string, maybe bool) {
	for _, tag := range reasoningTags {
		if strings.HasPrefix(s, tag) {
			return tag, false
		}
		maybe = maybe || strings.HasPrefix(tag, s)
	}
	return "", maybe
}

func (f *reasoningFilter) meet(tag string) {
	f.thinking = !strings.HasPrefix(tag, "</")
	if !f.thinking && !f.sawTag { // the server's prompt template wrote the opening tag
		f.text, f.given, f.unopened = nil, 0, true
	}
	f.sawTag = true
}

func (f *reasoningFilter) keep(s string) {
	if f.thinking {
		return
	}
	if len(f.text) == 0 {
		s = strings.TrimLeftFunc(s, unicode.IsSpace)
	}
	f.text = append(f.text, s...)
}

// close marks the end of the input. Reasoning left open stays removed.
func (f *reasoningFilter) close() {
	f.keep(f.pending)
	f.pending = ""
}

// take returns what the answer has gained since the last call. Space waits
// until something follows it.
func (f *reasoningFilter) take() string {
	piece := bytes.TrimRightFunc(f.text[f.given:], unicode.IsSpace)
	f.given += len(piece)
	return string(piece)
}

// taken returns the answer as far as take has returned it.
func (f *reasoningFilter) taken() string { return string(f.text[:f.given]) }
