//go:build aws

package functions_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"petlore/shared/llm/llmtest"
)

// The stack is in China, where it does not stream unless it is told to.
func TestWithoutStreaming(t *testing.T) {
	c := deploy(t, "CorsOrigins="+pageOrigin, "WeChatVerifyFile=Ab3dEf.txt=0a1b2c", "PersonaVet=你叫毛毛医生")
	c.model.Reply(llmtest.Response{Text: advice})
	o := c.newOwner("the-owners-openid")

	for _, ask := range []string{"POST /functions/askVet", "POST /functions/askTrainer"} {
		// Both clients take this answer as the sign to ask the plain route.
		r := o.try(ask+"/stream", `{"message":"它今天有点懒"}`)
		if r.StatusCode != http.StatusNotFound || r.Headers["Access-Control-Allow-Origin"] != pageOrigin {
			t.Errorf("%s/stream: got %+v", ask, r)
		}
		contains(t, ask+"/stream", r.Body, `"code":"not_found"`)
		o.do(ask, `{"message":"它今天有点懒"}`, advice)
	}
	contains(t, "the vet's prompt", c.model.Requests()[0].Briefing(), "毛毛医生")
	o.do("GET /Ab3dEf.txt", "", "0a1b2c")
	for path := range c.template.routes(t) {
		if path == "/" {
			continue // the page is not for other sites' scripts
		}
		if r := o.try("OPTIONS "+path, ""); r.StatusCode != http.StatusNoContent || r.Headers["Access-Control-Allow-Origin"] != pageOrigin {
			t.Errorf("a preflight for %s: got %+v", path, r)
		}
	}
}

func TestTheDocumentedParametersArriveWhole(t *testing.T) {
	for _, page := range []string{"../docs/deploy.md", "../docs/zh-CN/deploy.md"} {
		recipe := regexp.MustCompile("(?s)```toml\n(.*?)```").FindSubmatch(read(t, page))[1]
		samconfig := filepath.Join(t.TempDir(), "samconfig.toml")
		if err := os.WriteFile(samconfig, append([]byte("[dev.deploy.parameters]\n"), recipe...), 0o600); err != nil {
			t.Fatal(err)
		}
		tp := expand(t, samconfig)
		got := tp.functions(t)["AskVet"].Environment.Variables["LLM_EXTRA_BODY"]
		if want := `{"thinking":{"type":"disabled"}}`; got != want || len(tp.Refused) > 0 {
			t.Errorf("%s: got %s, want %s; refused %v", page, got, want, tp.Refused)
		}
	}
}

func TestBadParametersStopTheDeploy(t *testing.T) {
	got := expand(t, "CorsOrigins=app.example.com", "LlmExtraBody={", "WeChatVerifyFile=Ab3dEf.txt").Refused
	if want := []string{"CorsOrigins", "LlmExtraBody", "WeChatVerifyFile"}; !slices.Equal(got, want) {
		t.Errorf("refused %v, want %v", got, want)
	}
}
