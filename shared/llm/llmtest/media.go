package llmtest

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	openai "github.com/sashabaranov/go-openai"

	"petlore/shared/llm"
)

// Photo returns a small picture as a data: URL.
func Photo() string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 16, 16))) // to memory
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}

// Speech returns a data: URL of this media type in which the server hears words.
// With no words, it fails as a provider does that cannot decode a file.
func Speech(mediaType, words string) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString([]byte(spoken+words))
}

const (
	spoken         = "spoken:"
	runesPerSecond = 4
)

// Clips returns the recordings that the server has been sent.
func (s *Server) Clips() []llm.Clip {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.clips)
}

func (s *Server) transcribe(w http.ResponseWriter, r *http.Request) {
	file, header, err := r.FormFile("file")
	model := r.FormValue("model")
	switch {
	case err != nil || model == "":
		writeError(w, http.StatusBadRequest, "the form needs a file and a model")
		return
	case (model == "asr-1.0") != (path.Base(r.URL.Path) == "speech_to_text"):
		http.NotFound(w, r)
		return
	case strings.HasPrefix(model, "step") && r.FormValue("response_format") == "":
		writeError(w, http.StatusBadRequest, "response_format is required")
		return
	}
	audio, _ := io.ReadAll(file) // it is in memory
	s.mu.Lock()
	s.clips = append(s.clips, llm.Clip{Audio: audio, Format: strings.TrimPrefix(path.Ext(header.Filename), "."), Hint: r.FormValue("prompt")})
	s.mu.Unlock()
	switch words, scripted := strings.CutPrefix(string(audio), spoken); {
	case !scripted:
		writeJSON(w, http.StatusOK, openai.AudioResponse{})
	case words == "":
		writeError(w, http.StatusBadRequest, "the audio could not be decoded")
	case strings.HasPrefix(model, "glm") && utf8.RuneCountInString(words) > 30*runesPerSecond:
		writeJSON(w, http.StatusBadRequest, openai.ErrorResponse{Error: &openai.APIError{Code: "1214", Message: "transcriptions文件时长限制为0-30秒"}})
	default:
		writeJSON(w, http.StatusOK, openai.AudioResponse{Text: words})
	}
}

// addParts gives m the text and the images of a message that came in parts.
func addParts(m *llm.Message, parts []openai.ChatMessagePart) {
	for _, part := range parts {
		if m.Content += part.Text; part.ImageURL != nil {
			m.Images = append(m.Images, part.ImageURL.URL)
		}
	}
}
