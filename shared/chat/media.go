package chat

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"petlore/shared/fault"
	"petlore/shared/llm"
)

// This file checks the photos and recordings that owners send. None is ever stored or logged.

var imageTypes = []string{"image/jpeg", "image/jpg", "image/png", "image/webp"}

// audioFormats gives the file extension, which is what providers go by, for each
// type that a browser or WeChat's recorder names.
var audioFormats = map[string]string{
	"audio/mpeg": "mp3", "audio/mp3": "mp3",
	"audio/mp4": "m4a", "audio/m4a": "m4a", "audio/x-m4a": "m4a", "audio/aac": "aac",
	"audio/webm": "webm", "video/webm": "webm", "audio/ogg": "ogg",
	"audio/wav": "wav", "audio/x-wav": "wav", "audio/wave": "wav",
}

// checkImage checks a photo, and returns it as the data: URL that every provider takes.
// field names it in an error.
func checkImage(field, url string) (string, error) {
	named, data, err := decodeMedia(field, url)
	if err != nil {
		return "", err
	}
	actual := http.DetectContentType(data) // a file's name often misleads
	for _, mediaType := range []string{named, actual} {
		if !slices.Contains(imageTypes, mediaType) {
			return "", fault.Malformed.At(field, "%s is %.40q; it must be JPEG, PNG or WebP", field, mediaType)
		}
	}
	return "data:" + actual + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}

func checkAudio(field, url string) (llm.Clip, error) {
	named, data, err := decodeMedia(field, url)
	if err == nil && audioFormats[named] == "" {
		err = fault.Malformed.At(field, "%s is %.40q; it must be MP3, M4A, AAC, WebM, Ogg or WAV", field, named)
	}
	return llm.Clip{Audio: data, Format: audioFormats[named]}, err
}

// decodeMedia reads a data: URL. Any other URL is refused, since a provider would fetch it.
func decodeMedia(field, url string) (mediaType string, data []byte, err error) {
	head, encoded, _ := strings.Cut(url, ";base64,")
	head, isData := strings.CutPrefix(head, "data:")
	if data, err = base64.StdEncoding.DecodeString(encoded); !isData || err != nil || len(data) == 0 {
		return "", nil, fault.Malformed.At(field, "%s must be a file as a data: URL in base64", field)
	}
	mediaType, _, _ = strings.Cut(head, ";") // a recorder adds its codecs
	return strings.ToLower(mediaType), data, nil
}
