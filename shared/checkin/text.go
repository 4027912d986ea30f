package checkin

import (
	_ "embed"
	"strconv"

	"petlore/shared/embedded"
	"petlore/shared/language"
)

//go:embed text.json
var textJSON []byte

var texts = embedded.JSON[struct {
	Weight, Measurement, Mood language.Phrase
	Emotions                  map[string]language.Phrase
}](textJSON)

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
