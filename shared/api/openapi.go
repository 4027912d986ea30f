package api

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"path"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"petlore/shared/fault"
)

// About adds /healthz and /openapi.json. The document describes every route
// that all returns, also those that other functions serve.
func About(all func() []Routes) Routes {
	return func(r *router) {
		type health struct {
			Status string `json:"status"`
			Dev    bool   `json:"dev,omitempty" doc:"The login code dev:<name> is accepted"`
		}
		public(r, route{pattern: "GET /healthz", summary: "Say that the process is up, and its disk not full"}.operation(),
			func(ctx context.Context, _ *none) (health, error) {
				if r.Writable != nil {
					if err := r.Writable(); err != nil {
						slog.ErrorContext(ctx, "the data cannot be written", "error", err)
						return health{}, fault.New(fault.Unavailable, "the data cannot be written; the disk may be full")
					}
				}
				return health{"ok", r.Sessions.DevCodes}, nil
			})

		document := sync.OnceValues(func() ([]byte, error) { return newRouter(r.Config, all()).api.OpenAPI().MarshalJSON() })
		r.mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, req *http.Request) {
			doc, err := document()
			if err != nil {
				problemFor(req.Context(), err).write(w)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(doc) // nobody is left to tell
		})
	}
}

// releasedNames keeps the name of a schema whose Go type has been renamed or
// moved, since generated clients name their own types after it.
var releasedNames = map[string]string{
	"Me": "Profile", "ChatPastTurn": "Turn",
	"AccountPrescription": "AccountDose", "CarePoint": "MemoryPoint", "CareSeries": "MemorySeries", "AccountReminderChange": "ReminderChange",
	"AccountMarking": "ReminderMarking", "AccountOccurrence": "ReminderOccurrence", "AccountReminder": "ReminderReminder",
	"AccountCheckin": "Checkin", "AccountEntry": "CheckinEntry", "AccountMeasurement": "CheckinMeasurement", "AccountCheckedIn": "CheckinResult",
	"AccountMoodReading": "CheckinReading", "AlertRequest": "CheckinRequest", "AlertTrend": "CheckinTrend", "AlertCare": "ReminderCare",
	"ChatMediaRequest": "MediaRequest", "ChatMediaResult": "MediaResult", "ReadingTranscriptMessage": "TranscriptMessage",
}

// schemaName puts the package before a type's name, since several packages have
// a Request and a Result.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	pkg := path.Base(t.PkgPath())
	if pkg == "record" {
		pkg = "account" // whose name its types were released under
	}
	if t.PkgPath() != "" && pkg != "api" && pkg != "store" {
		name = strings.ToUpper(pkg[:1]) + pkg[1:] + name
	}
	return cmp.Or(releasedNames[name], name)
}
