package language

// Terms returns what text is searched by, in order and with repeats: each Chinese character and
// each pair of neighbours, each English stem and each number, without the stop words.
func Terms(text string) []string {
	folded := Fold(text)
	return termsIn(folded, unitsOf(folded))
}

// Analyze returns the [Terms] of text and the names of its topics, settings such as the weather
// included, in one reading.
func Analyze(text string) (terms, topics []string) {
	folded := Fold(text)
	all := unitsOf(folded)
	for _, t := range topicsIn(all) {
		topics = append(topics, t.Name)
	}
	return termsIn(folded, all), topics
}

func termsIn(folded string, all []unit) []string {
	terms := make([]string, 0, 2*len(all))
	afterContent := false
	for i, u := range all {
		content := u.isContent()
		if content && afterContent && joined(all[i-1], u) {
			terms = append(terms, folded[all[i-1].start:u.end])
		}
		if content {
			terms = append(terms, u.key)
		}
		afterContent = content
	}
	return terms
}
