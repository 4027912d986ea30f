package account

import (
	"cmp"
	_ "embed"
	"strings"

	"petlore/shared/fault"
	"petlore/shared/language"
	"petlore/shared/store"
)

//go:embed species.txt
var speciesList string

var speciesWords = language.NewLexicon(speciesList)

// setType keeps an owner's own word, such as hamster. But a cat by any name is
// stored as "cat", and likewise the other species that have safety rules. The
// last word decides: 橘猫 is a cat, and 猫头鹰 is not.
func setType(p *store.Pet, value *string) error {
	if value == nil {
		return nil
	}
	if err := setName("type", &p.Type, value); err != nil {
		return err
	}
	if p.Type == "" {
		return fault.Required.At("type", "type is empty; give the kind of animal, such as cat or hamster")
	}
	for _, word := range speciesWords.Find(p.Type) {
		if word.End == len(p.Type) {
			species, isBreed := strings.CutSuffix(word.Group, " breed")
			if isBreed || word.Start > 0 {
				p.Breed = cmp.Or(p.Breed, p.Type)
			}
			p.Type = species
			break
		}
	}
	return nil
}
