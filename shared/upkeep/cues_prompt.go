package upkeep

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
	"sync"

	"petlore/shared/language"
	"petlore/shared/llm"
	"petlore/shared/memory"
)

const tokensPerFact = 80 // of the reply

//go:embed cues_prompt.txt
var cueInstructions string

func cueRequest(species string, facts []memory.Fact) llm.Request {
	var notes strings.Builder
	fmt.Fprintf(&notes, "Species: \"%s\"\n", language.Escape(species))
	for _, f := range facts {
		fmt.Fprintf(&notes, "%s \"%s\"\n", noteID(f), language.Escape(f.Content))
	}
	return llm.Request{
		System: cueInstructions, Messages: []llm.Message{{Role: llm.User, Content: notes.String()}},
		MaxTokens: tokensPerFact * cueBatchSize, Temperature: 0.1, JSON: true,
	}
}

// noteID comes from the words, so that a model which loses count, or a reply recorded for other
// notes, gives no fact the cues of another.
func noteID(f memory.Fact) string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(f.Content)))[:5]
}

var cuePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([0-9a-f]{5})"\s*:\s*(\[[^\[\]]*\])`) })

// parseCues returns the cues in a reply by note id. Each list is read on its own, so whatever is around
// them or wrong with one costs none of the others.
func parseCues(reply string) map[string][]string {
	found := map[string][]string{}
	for _, m := range cuePattern().FindAllStringSubmatch(reply, -1) {
		var cues []string
		if json.Unmarshal([]byte(m[2]), &cues) == nil {
			found[m[1]] = cues
		}
	}
	return found
}
