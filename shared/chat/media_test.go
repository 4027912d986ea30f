package chat

import (
	"errors"
	"strings"
	"testing"

	"petlore/shared/fault"
	"petlore/shared/llm/llmtest"
)

func TestAPhotoIsRefusedByName(t *testing.T) {
	for url, names := range map[string]string{
		"data:image/heic;base64,AAAA":    `photo is "image/heic`,
		"data:image/png;base64,R0lGODlh": "image/gif",
		"data:image/png;base64,!":        "base64",
		"https://example.com/paw.jpg":    "data: URL",
	} {
		if _, err := checkImage("photo", url); !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), names) {
			t.Errorf("%s: got %v, want a refusal naming %s", url, err, names)
		}
	}
}

func TestAPhotoGetsTheTypeOfItsBytes(t *testing.T) {
	want := llmtest.Photo()
	if got, err := checkImage("photo", strings.Replace(want, "image/png", "image/jpg", 1)); err != nil || got != want {
		t.Errorf("got %.30s, %v; want %.30s", got, err, want)
	}
}

func TestTheFormatOfARecording(t *testing.T) {
	for mediaType, want := range map[string]string{"audio/webm;codecs=opus": "webm", "audio/mp4": "m4a", "audio/mpeg": "mp3", "audio/WAV": "wav"} {
		if got, err := checkAudio("audio", "data:"+mediaType+";base64,bWV3"); err != nil || got.Format != want || string(got.Audio) != "mew" {
			t.Errorf("%s: got %q as %q, %v; want mew as %s", mediaType, got.Audio, got.Format, err, want)
		}
	}
}
