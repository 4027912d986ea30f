package language

import "strings"

// stem strips the inflection from a lower-case English word, so that "lilies" meets "lily" and
// "sneezing" meets "sneezed". It follows the first and last steps of Porter's algorithm and leaves
// derivation alone: a word list that says "poison" or "organ" must not match "organic".
func stem(word string) string {
	if len(word) <= len("gas") {
		return word
	}
	switch word {
	case "evening", "willing", "outing", "bedding", "herring", "earring", "wedding", "news", "does", "rabies":
		return word // these only look inflected
	case "evenings", "outings", "herrings", "earrings", "weddings":
		return word[:len(word)-1]
	}
	word = trimTense(trimPlural(word))
	switch body := word[:len(word)-1]; {
	case len(body) < len("ear"):
		return word
	case word[len(body)] == 'y' && !isVowel(body, len(body)-1):
		return body + "i"
	case word[len(body)] == 'e' && !isShort(body):
		return body
	}
	return word
}

func trimPlural(word string) string {
	switch {
	case word[len(word)-1] != 's':
		return word
	case strings.HasSuffix(word, "ies") && len(word) == len("cries"):
		return word[:len("cr")] + "y"
	case strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"), strings.HasSuffix(word, "is"):
		return word
	}
	return word[:len(word)-1]
}

func trimTense(word string) string {
	body, ok := strings.CutSuffix(word, "ing")
	if !ok {
		body, ok = strings.CutSuffix(word, "ed")
	}
	last := len(body) - 1
	switch {
	case !ok || last < 1 || !strings.ContainsAny(body, "aeiouy"):
		return word
	case word == "peed", word == "died", word == "tied", word == "lied":
		return word[:len("pee")]
	case strings.HasSuffix(word, "eed"):
		return word
	case len(body) == len("cri") && body[last] == 'i':
		return body[:last] + "y"
	case len(body) == len("dy") && body[last] == 'y':
		return body[:last] + "ie"
	case last > 2 && body[last] == body[last-1] && strings.ContainsRune("bdgmnprt", rune(body[last])):
		return body[:last]
	case isShort(body):
		return body + "e"
	}
	return body
}

// isShort reports whether word is one syllable that ends in a single vowel and consonant. There a
// final e makes another word: "not" and "note", "hop" and "hope".
func isShort(word string) bool {
	n := len(word)
	if n < 2 || isVowel(word, n-1) || !isVowel(word, n-2) || strings.ContainsRune("wxy", rune(word[n-1])) {
		return false
	}
	return !strings.ContainsAny(word[:n-2], "aeiou")
}

func isVowel(word string, i int) bool { return strings.IndexByte("aeiouy", word[i]) >= 0 }
