package app_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"petlore/shared/app/apptest"
)

func TestRecordsServesThePageThroughTheGateway(t *testing.T) {
	apptest.Each(t, func(t *testing.T, w *apptest.World) {
		records, err := w.App.Lambda("records")
		if err != nil {
			t.Fatal(err)
		}
		get := func(path string) events.APIGatewayProxyResponse {
			event := fmt.Sprintf(`{"httpMethod": "GET", "path": %q, "requestContext": {}}`, path)
			out, err := records.Invoke(t.Context(), json.RawMessage(event))
			if err != nil {
				t.Fatal(err)
			}
			return out.(events.APIGatewayProxyResponse)
		}
		assets := regexp.MustCompile(`assets/[0-9a-f]+/`).FindString(get("/").Body)
		for path, want := range map[string]string{
			"/":                         "200 text/html",
			"/" + assets + "main.js":    "200 text/javascript",
			"/" + assets + "missing.js": "404 application/problem+json",
		} {
			res := get(path)
			if got := fmt.Sprint(res.StatusCode, " ", res.Headers["Content-Type"]); !strings.HasPrefix(got, want) {
				t.Errorf("GET %s: got %s, want %s", path, got, want)
			}
		}
	})
}
