//go:build aws

package functions_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"petlore/shared/llm/llmtest"
	"petlore/shared/wechat/wechattest"
)

const (
	operator = "operator" // an access key that may do anything; a function's is its name
	maxHops  = 8          // half of the chain at which Lambda suspects a loop
)

var secrets = map[string]string{
	"TOKEN_SECRET": "the-token-secret-in-ssm", "IDENTITY_KEY": "the-identity-key-in-ssm",
	"LLM_API_KEY": "the-model-key-in-ssm", "WECHAT_APP_SECRET": wechattest.Secret,
}

// cloud is a deployed stack. It plays IAM, Lambda's queue, EventBridge and the
// gateway as the template configures them; moto plays DynamoDB and SSM.
type cloud struct {
	t         *testing.T
	template  template
	url, moto string
	model     *llmtest.Server
	wechat    *wechattest.Server
	emulators map[string]*emulator // by function name

	motoBusy sync.Mutex // its transactions are not isolated

	mu     sync.Mutex
	roles  map[string]map[permission]bool
	used   map[string]map[permission]bool
	denied []string
	queue  []invocation
	hops   int // of the invocation under way
}

type invocation struct {
	function string
	event    []byte
	hops     int
}

// deploy starts a stack. The test fails if any function is denied anything.
func deploy(t *testing.T, parameters ...string) *cloud {
	c := &cloud{
		t: t, moto: startMoto(t), model: llmtest.New(t), wechat: wechattest.New(t),
		emulators: map[string]*emulator{}, roles: map[string]map[permission]bool{}, used: map[string]map[permission]bool{},
	}
	c.template = expand(t, append(parameters, "LlmBaseUrl="+c.model.URL, "LlmModel=scripted",
		"WeChatAppId="+wechattest.AppID, "WeChatTemplateId="+wechattest.TemplateID)...)
	front := httptest.NewServer(c)
	t.Cleanup(front.Close)
	c.url = front.URL

	c.createTables()
	for name, value := range secrets {
		c.putParameter(name, value)
	}
	c.putParameter("WECHAT_BASE_URL", c.wechat.URL)
	for id, f := range c.template.functions(t) {
		c.roles[f.name()], c.used[f.name()] = c.template.role(t, id), map[permission]bool{}
		c.emulators[f.name()] = emulate(t, id, slices.Concat(environ(f.Environment.Variables), c.credentials(f.name()), []string{
			"AWS_LAMBDA_FUNCTION_NAME=" + f.FunctionName,
			fmt.Sprint("AWS_LAMBDA_FUNCTION_TIMEOUT=", f.Timeout), fmt.Sprint("AWS_LAMBDA_FUNCTION_MEMORY_SIZE=", f.MemorySize),
		}))
	}
	t.Cleanup(func() {
		for _, call := range c.takeDenied() {
			t.Error("the template does not allow", call)
		}
	})
	return c
}

func (c *cloud) credentials(key string) []string {
	return append(offline(c.url), "AWS_ACCESS_KEY_ID="+key, "AWS_SECRET_ACCESS_KEY=test")
}

// createTables has moto's CloudFormation create the template's tables.
func (c *cloud) createTables() {
	tables := maps.Clone(c.template.Resources)
	maps.DeleteFunc(tables, func(_ string, r resource) bool { return r.Type != "AWS::DynamoDB::Table" })
	body := encode(struct{ Resources map[string]resource }{tables})
	form := url.Values{"Action": {"CreateStack"}, "Version": {"2010-05-15"}, "StackName": {stack}, "TemplateBody": {string(body)}}
	c.administer("cloudformation", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode()))
}

func (c *cloud) putParameter(name, value string) {
	c.administer("ssm", target("AmazonSSM.PutParameter"),
		fmt.Appendf(nil, `{"Name":"/%s/%s","Value":%q,"Type":"SecureString","Overwrite":true}`, stack, name, value))
}

func target(operation string) http.Header {
	return http.Header{"X-Amz-Target": {operation}, "Content-Type": {"application/x-amz-json-1.1"}}
}

// administer calls moto, which reads a signature only for its region and service.
func (c *cloud) administer(service string, header http.Header, body []byte) []byte {
	c.t.Helper()
	header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/20260101/%s/%s/aws4_request", operator, region, service))
	status, reply, err := post(c.moto, header, body)
	if err != nil || status != http.StatusOK {
		c.t.Fatalf("%s: %d %v %.500s", service, status, err, reply)
	}
	return reply
}

// ServeHTTP is the endpoint of every AWS service.
func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	caller, _, _ := strings.Cut(credential, "/")
	switch {
	case caller != operator && !c.authorize(caller, needs(r, body)):
		refuse(w, http.StatusForbidden, "AccessDeniedException")
	case strings.HasPrefix(r.URL.Path, "/2015-03-31/functions/"):
		c.lambda(w, r, body)
	default:
		c.motoBusy.Lock()
		defer c.motoBusy.Unlock()
		status, reply, err := post(c.moto, r.Header.Clone(), body)
		if err != nil {
			c.t.Error("moto:", err)
			status = http.StatusBadGateway
		}
		w.WriteHeader(status)
		_, _ = w.Write(reply)
	}
}

func refuse(w http.ResponseWriter, status int, kind string) {
	w.Header().Set("X-Amzn-Errortype", kind)
	http.Error(w, `{"__type":"`+kind+`"}`, status)
}

func (c *cloud) authorize(function string, needed []permission) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	allowed := true
	for _, p := range needed {
		if c.roles[function][p] {
			c.used[function][p] = true
		} else {
			allowed, c.denied = false, append(c.denied, function+": "+p.String())
		}
	}
	return allowed
}

func (c *cloud) allow(function string, p permission, allowed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.roles[function][p] = allowed
}

// takeDenied returns each different call that was denied since it was last asked.
func (c *cloud) takeDenied() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	denied := slices.Compact(slices.Sorted(slices.Values(c.denied)))
	c.denied = nil
	return denied
}

// lambda serves Invoke and GetFunctionConfiguration.
func (c *cloud) lambda(w http.ResponseWriter, r *http.Request, event []byte) {
	name, ours := strings.CutPrefix(path.Base(path.Dir(r.URL.Path)), stack+"-")
	switch {
	case !ours || c.emulators[name] == nil:
		refuse(w, http.StatusNotFound, "ResourceNotFoundException")
	case path.Base(r.URL.Path) == "configuration":
		f := c.template.functions(c.t)[logicalID(name)]
		_, _ = w.Write(encode(f))
	case r.Header.Get("X-Amz-Invocation-Type") == "Event":
		c.mu.Lock()
		defer c.mu.Unlock()
		c.queue = append(c.queue, invocation{name, event, c.hops + 1})
		w.WriteHeader(http.StatusAccepted)
	default:
		result, err := c.emulators[name].invoke(event)
		if err != nil {
			w.Header().Set("X-Amz-Function-Error", "Unhandled")
		}
		_, _ = w.Write(result)
	}
}

func (c *cloud) invoke(function string, event []byte) []byte {
	c.t.Helper()
	result, err := c.emulators[function].invoke(event)
	if err != nil {
		c.t.Fatalf("%s: %v", function, err)
	}
	return result
}

// next takes the oldest asynchronous invocation off the queue.
func (c *cloud) next() (i invocation, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ok = len(c.queue) > 0; ok {
		i, c.queue = c.queue[0], c.queue[1:]
	}
	c.hops = i.hops
	return i, ok
}

// deliver runs the asynchronous invocations, and those that they make, and
// returns the functions that ran.
func (c *cloud) deliver() (ran []string) {
	c.t.Helper()
	for i, ok := c.next(); ok; i, ok = c.next() {
		if i.hops > maxHops {
			c.t.Fatalf("a chain of invocations does not end: %v", ran)
		}
		c.invoke(i.function, i.event)
		ran = append(ran, i.function)
	}
	return ran
}

// lose drops the asynchronous invocations, as Lambda does with events too old.
func (c *cloud) lose() (lost int) {
	for _, ok := c.next(); ok; _, ok = c.next() {
		lost++
	}
	return lost
}

// fire triggers the template's rule that has this schedule.
func (c *cloud) fire(schedule string) {
	c.t.Helper()
	type rule struct {
		ScheduleExpression string
		Targets            []struct{ Arn string }
	}
	for _, r := range all[rule](c.t, c.template, "AWS::Events::Rule") {
		if r.ScheduleExpression == schedule {
			c.invoke(strings.TrimPrefix(r.Targets[0].Arn, arn("lambda", "function:"+stack+"-")), scheduled())
			return
		}
	}
	c.t.Fatalf("the template has no rule for %s", schedule)
}

func scheduled() []byte {
	return encode(events.EventBridgeEvent{
		Version: "0", DetailType: "Scheduled Event", Source: "aws.events", Region: region, AccountID: account,
		Time: time.Now().UTC().Truncate(time.Second), Detail: []byte("{}"),
	})
}
