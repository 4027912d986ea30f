//go:build aws

package functions_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"petlore/shared/wechat/wechattest"
)

// These are the steps of TestProduct that look for what must not happen.

func (o *owner) refuseStrangers() {
	userInfo := fmt.Sprintf(`"userInfo":{"openId":%q}`, o.openID)
	for request, body := range map[string]string{
		"POST /functions/login":         `{"code":"dev:` + o.openID + `",` + userInfo + `}`,
		"POST /functions/askVet":        `{"message":"它对什么过敏？",` + userInfo + `}`,
		"POST /functions/askVet/stream": `{"message":"它对什么过敏？",` + userInfo + `}`,
		"GET /pets":                     `{` + userInfo + `}`,
	} {
		if r := o.gateway(request, "", body); r.StatusCode != http.StatusUnauthorized {
			o.t.Errorf("%s: got %d %s, want 401", request, r.StatusCode, r.Body)
		}
	}
	contains(o.t, "a dev: code, directly", string(o.invoke("login", []byte(`{"code":"dev:demo"}`))), `"code":"unauthenticated"`)

	other := o.newOwner("someone-else")
	for _, request := range []string{
		"POST /functions/upkeep", "POST /functions/records", "POST /functions/nothing/stream",
		"POST /2015-03-31/functions/records/invocations", "POST /functions/askVet",
	} {
		body := fmt.Sprintf(`{"path":"/pets","message":"它对什么过敏？","petId":%q,%s}`, o.petID, userInfo)
		if r := other.try(request, body); r.StatusCode != http.StatusNotFound {
			o.t.Errorf("%s as another owner: got %d %s, want 404", request, r.StatusCode, r.Body)
		}
	}
}

// coverRoutes sees to it that a new route's calls cannot escape the policy check.
func (o *owner) coverRoutes() {
	type document struct {
		Paths map[string]map[string]json.RawMessage
	}
	paths := decode[document](o.t, []byte(o.try("GET /openapi.json", "").Body)).Paths
	if len(paths) == 0 {
		o.t.Error("the OpenAPI document has no paths")
	}
	logs := o.logs()
	for path, methods := range paths {
		for method := range methods {
			if route := strings.ToUpper(method) + " " + path; !strings.Contains(logs, fmt.Sprintf(`"route":%q`, route)) {
				o.t.Errorf("no step drives %s", route)
			}
		}
	}
}

func (c *cloud) logs() string {
	var logs strings.Builder
	for _, e := range c.emulators {
		logs.WriteString(e.log())
	}
	return logs.String()
}

func (o *owner) inspectLogs() {
	logs := o.logs()
	for _, private := range []string{o.openID, o.token, "鸡肉", "薯条", secrets["TOKEN_SECRET"], secrets["LLM_API_KEY"], wechattest.Secret} {
		if strings.Contains(logs, private) {
			o.t.Errorf("the logs hold %q", private)
		}
	}
	published := map[string]bool{}
	for line := range strings.Lines(logs) {
		staged := strings.Contains(line, "the provider rejected the API key") // two steps have the model refuse a call
		if strings.Contains(line, `"level":"ERROR"`) || strings.Contains(line, `"level":"WARN"`) && !staged {
			o.t.Errorf("a function logged %s", line)
		}
		if !strings.Contains(line, `"_aws"`) {
			continue
		}
		contains(o.t, "a metric line", line, `"Namespace":"Petlore"`, `"Dimensions":[["Stack"]]`, `"Stack":"`+stack+`"`)
		for name := range decode[map[string]json.RawMessage](o.t, []byte(line)) {
			published[name] = true
		}
	}
	for _, name := range []string{"JobsOverdue", "DegradedReplies", "MemoryCoverage", "MemoryFreshness", "MemoryInvocationRate"} {
		if !published[name] {
			o.t.Errorf("an alarm watches %s, which was never published", name)
		}
	}
}
