package language

import "slices"

// State is where a conversation stands, as told by the owner's latest message.
type State string

// The seven dialogue states.
const (
	StateGreeting           State = "greeting"
	StateGoalSetting        State = "goal_setting"
	StateContentDelivery    State = "content_delivery"
	StateFeedbackCollection State = "feedback_collection"
	StateEmotionSupport     State = "emotion_support"
	StateTransition         State = "transition"
	StateFarewell           State = "farewell"
)

// Scene is the part of an owner's life that a text is about. The zero value is no scene.
type Scene string

// The scenes. SceneNight is a time of day, and is never read from text.
const (
	SceneHealth   Scene = "health"
	SceneDiet     Scene = "diet"
	SceneTraining Scene = "training"
	SceneTravel   Scene = "travel"
	SceneWork     Scene = "work"
	SceneFamily   Scene = "family"
	SceneHome     Scene = "home"
	SceneMoney    Scene = "money"
	SceneNight    Scene = "night"
)

var (
	stateWords = embeddedLexicon("states")
	sceneWords = embeddedLexicon("scenes")
)

// StateOf returns the dialogue state that a message puts a conversation in. Distress comes before
// all else, and a hello or a goodbye that comes with a question is neither.
func StateOf(text string) State {
	found := map[State]bool{}
	for _, m := range stateWords.Find(text) {
		found[State(m.Group)] = true
	}
	switch {
	case Distress.In(text):
		return StateEmotionSupport
	case found[StateFarewell] && !IsQuestion(text):
		return StateFarewell
	case found[StateGreeting] && IsFiller(text):
		return StateGreeting
	}
	for _, s := range []State{StateFeedbackCollection, StateGoalSetting, StateTransition} {
		if found[s] {
			return s
		}
	}
	return StateContentDelivery
}

// SceneOf returns the scene that text has most words of, the first to get there on a tie. Topics
// decide only when no word names a scene.
func SceneOf(text string) Scene {
	scenes := namedScenes(text)
	if scenes == nil {
		scenes = topicScenes(text)
	}
	var best Scene
	votes := map[Scene]int{}
	for _, s := range scenes {
		if votes[s]++; votes[s] > votes[best] {
			best = s
		}
	}
	return best
}

// Scenes returns every scene that text touches.
func Scenes(text string) []Scene {
	scenes := append(namedScenes(text), topicScenes(text)...)
	slices.Sort(scenes)
	return slices.Compact(scenes)
}

func namedScenes(text string) []Scene {
	var scenes []Scene
	for _, m := range sceneWords.Find(text) {
		scenes = append(scenes, Scene(m.Group))
	}
	return scenes
}

var sceneOfCategory = map[string]Scene{"health": SceneHealth, "diet": SceneDiet, "behavior": SceneTraining}

func topicScenes(text string) []Scene {
	var scenes []Scene
	for _, t := range Topics(text) {
		if s, ok := sceneOfCategory[t.Category]; ok {
			scenes = append(scenes, s)
		}
	}
	return scenes
}
