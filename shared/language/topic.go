package language

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A Topic is something that owners talk about, under whichever of its names: 拉稀, 腹泻 and "the
// runs" are all the topic "diarrhoea".
type Topic struct {
	Name string
	// Category is that of a pet's fact on this topic: health, diet, behavior, events or personality.
	Category string
}

// topicWords has one group for each topic, under a header of the form
//
//	[name: category < broader, broader ~ related, related]
//
// Being related goes both ways, and is written on one side only. The category "-" marks a setting,
// such as the weather: it helps to find a fact, but does not make one.
var topicWords = lazyLexicon(topicSource)

func topicSource() string {
	var all strings.Builder
	for _, name := range []string{"health", "care", "diet", "behavior", "life"} {
		all.WriteString(wordFile("topics/" + name))
	}
	return all.String()
}

const setting = "-"

type topicLinks struct{ broader, narrower, related []string }

var topicGraph = sync.OnceValue(func() map[string]*topicLinks {
	headers := topicWords.Groups()
	graph := make(map[string]*topicLinks, len(headers))
	for _, header := range headers {
		graph[topicOf(header).Name] = new(topicLinks)
	}
	for _, header := range headers {
		name := topicOf(header).Name
		rest, related, _ := strings.Cut(header, " ~ ")
		_, broader, _ := strings.Cut(rest, " < ")
		for _, other := range commaList(broader) {
			graph[name].broader = append(graph[name].broader, other)
			graph[other].narrower = append(graph[other].narrower, name)
		}
		for _, other := range commaList(related) {
			graph[name].related = append(graph[name].related, other)
			graph[other].related = append(graph[other].related, name)
		}
	}
	return graph
})

func topicOf(header string) Topic {
	name, rest, _ := strings.Cut(header, ": ")
	category, _, _ := strings.Cut(rest, " ")
	return Topic{name, category}
}

func commaList(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(s, ", ")
}

// Topics returns the topics that text names, each once, in the order that it names them.
func Topics(text string) []Topic {
	folded := Fold(text)
	return slices.DeleteFunc(topicsIn(folded, unitsOf(folded)), func(t Topic) bool { return t.Category == setting })
}

func topicsIn(folded string, text []unit) []Topic {
	var topics []Topic
	for _, m := range topicWords.find(folded, text) {
		if t := topicOf(m.Group); !slices.Contains(topics, t) {
			topics = append(topics, t)
		}
	}
	return topics
}

// An Association is a topic that another one brings to mind.
type Association struct {
	Topic    string
	Strength float64 // 1 for the topic itself
}

// How strongly a question about a topic calls for a fact about the next one along a link.
const (
	towardsNarrower = 0.7
	towardsBroader  = 0.5
	towardsRelated  = 0.5
)

// Associations returns a topic and those within two links of it, strongest first.
func Associations(topic string) []Association {
	strength := map[string]float64{}
	var spread func(name string, s float64, links int)
	spread = func(name string, s float64, links int) {
		node, ok := topicGraph()[name]
		if !ok {
			return
		}
		strength[name] = max(strength[name], s)
		if links == 0 {
			return
		}
		for _, next := range node.narrower {
			spread(next, s*towardsNarrower, links-1)
		}
		for _, next := range node.broader {
			spread(next, s*towardsBroader, links-1)
		}
		for _, next := range node.related {
			spread(next, s*towardsRelated, links-1)
		}
	}
	spread(topic, 1, 2)
	all := make([]Association, 0, len(strength))
	for name, s := range strength {
		all = append(all, Association{name, s})
	}
	slices.SortFunc(all, func(a, b Association) int {
		return cmp.Or(cmp.Compare(b.Strength, a.Strength), cmp.Compare(a.Topic, b.Topic))
	})
	return all
}
