package language

// Species lists the types of pet. The word lists name their groups of animals
// after them.
func Species() []string { return []string{"cat", "dog", "rabbit", "bird", "other"} }
