package api

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"petlore/shared/chat"
	"petlore/shared/fault"
)

const (
	maxMediaBody = 4 << 20  // of a route that takes photos or speech
	maxSearched  = 16 << 20 // of a body that is refused, for its message
)

// mediaReadTimeout gives a phone time to upload; huma's own is five seconds.
const mediaReadTimeout = 30 * time.Second

func takesMedia(path string) bool {
	return strings.HasPrefix(path, functionsPath+"ask") || path == functionsPath+"transcribe"
}

// Media says what a server can do besides text, so that a client offers no more.
type Media struct {
	Photos bool `json:"photos" doc:"The advisors see images, and transcribe reads one"`
	Speech bool `json:"speech" doc:"transcribe takes audio"`
}

// question returns the operation of an advisor's route. A body that its photos
// make too large is still read for an emergency.
func (r *router) question(rt route, advisor *chat.Advisor) huma.Operation {
	op := r.authenticated(rt)
	op.Middlewares = append(op.Middlewares, func(ctx huma.Context, next func(huma.Context)) {
		req, w := humago.Unwrap(ctx)
		head, _ := io.ReadAll(io.LimitReader(req.Body, maxMediaBody+1)) // huma meets any error again
		whole := io.MultiReader(bytes.NewReader(head), req.Body)
		if len(head) <= maxMediaBody {
			req.Body = io.NopCloser(whole)
			next(ctx)
			return
		}
		tooLarge := fault.TooLong.At("", "the body is over the limit of %d bytes; send smaller images", maxMediaBody)
		problemFor(ctx.Context(), advisor.Refuse(messageIn(io.LimitReader(whole, maxSearched)), tooLarge)).write(w)
	})
	return op
}

// messageIn returns the field "message" of a JSON object, which need not be whole.
func messageIn(object io.Reader) (message string) {
	fields := json.NewDecoder(object)
	_, err := fields.Token()
	for err == nil && fields.More() {
		if name, _ := fields.Token(); name == "message" {
			_ = fields.Decode(&message) // leaves it empty
			break
		}
		err = fields.Decode(new(json.RawMessage))
	}
	return message
}
