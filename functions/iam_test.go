//go:build aws

package functions_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// permission is one action on one resource. The template uses no wildcard, so a
// role is just a set of them.
type permission struct{ action, resource string }

func arn(service, resource string) string {
	return strings.Join([]string{"arn", partition, service, region, account, resource}, ":")
}

// list is a policy's string or array of strings.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(l))
}

type policy struct {
	PolicyDocument struct {
		Statement []struct {
			Effect           string
			Action, Resource list
		}
	}
}

// role returns what a function may do, apart from AWS's own policies for logs and traces.
func (tp template) role(t *testing.T, id string) map[permission]bool {
	type role struct {
		ManagedPolicyArns []string
		Policies          []policy
	}
	r := all[role](t, tp, "AWS::IAM::Role")[id+"Role"]
	managed := all[policy](t, tp, "AWS::IAM::ManagedPolicy")
	for _, ref := range r.ManagedPolicyArns {
		r.Policies = append(r.Policies, managed[ref])
	}
	allowed := map[permission]bool{}
	for _, p := range r.Policies {
		for _, s := range p.PolicyDocument.Statement {
			for _, action := range s.Action {
				for _, resource := range s.Resource {
					if s.Effect != "Allow" || strings.Contains(action+resource, "*") {
						t.Errorf("%s: %s %s on %s is not one plain permission", id, s.Effect, action, resource)
					}
					allowed[permission{action, resource}] = true
				}
			}
		}
	}
	return allowed
}

// needs returns what IAM would ask of a request. One that it does not know
// needs a permission that no role has.
func needs(r *http.Request, body []byte) []permission {
	if name, ok := strings.CutPrefix(r.URL.Path, "/2015-03-31/functions/"); ok && strings.HasSuffix(name, "/invocations") {
		return []permission{{"lambda:InvokeFunction", arn("lambda", "function:"+strings.TrimSuffix(name, "/invocations"))}}
	}
	var in struct {
		TableName, IndexName, Path string
		TransactItems              []map[string]struct{ TableName string }
		RequestItems               map[string]json.RawMessage
	}
	_ = json.Unmarshal(body, &in) // what is not JSON falls through
	var needed []permission
	switch service, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), "."); {
	case service == "AmazonSSM":
		needed = append(needed, permission{"ssm:" + operation, arn("ssm", "parameter"+in.Path)})
	case in.IndexName != "":
		needed = append(needed, onTable(operation, in.TableName+"/index/"+in.IndexName))
	case in.TableName != "":
		needed = append(needed, onTable(operation, in.TableName))
	case operation == "TransactWriteItems":
		for _, item := range in.TransactItems {
			for kind, write := range item {
				needed = append(needed, onTable(kind+"Item", write.TableName))
			}
		}
	default:
		for name := range in.RequestItems {
			needed = append(needed, onTable(operation, name))
		}
	}
	if needed == nil {
		return []permission{{r.Method + " " + r.Header.Get("X-Amz-Target"), r.URL.Path}}
	}
	return needed
}

func onTable(action, name string) permission {
	return permission{"dynamodb:" + action, arn("dynamodb", "table/"+name)}
}

func (p permission) String() string {
	return fmt.Sprintf("%s on %s", p.action, strings.Replace(p.resource, ":"+region+":"+account, "", 1))
}

func sorted(set map[permission]bool) []permission {
	return slices.SortedFunc(maps.Keys(set), func(a, b permission) int { return cmp.Compare(a.String(), b.String()) })
}

// A write whose reply was lost is settled by reading it back, which no run
// without faults would show.
func TestRolesMayReadWhatTheyWrite(t *testing.T) {
	tp := expand(t)
	for id := range tp.functions(t) {
		role := tp.role(t, id)
		for p := range role {
			writes := slices.Contains([]string{"dynamodb:PutItem", "dynamodb:DeleteItem", "dynamodb:UpdateItem"}, p.action)
			if writes && !role[permission{"dynamodb:GetItem", p.resource}] {
				t.Errorf("%s may %v, but not read it back", id, p)
			}
		}
	}
}

// What a call cost is put in Jobs, and taken out again if its owner was erased
// meanwhile, which only a race would show.
func TestRolesMayTakeBackASpending(t *testing.T) {
	tp := expand(t)
	for id := range tp.functions(t) {
		if role := tp.role(t, id); role[onTable("PutItem", stack+"-Jobs")] && !role[onTable("DeleteItem", stack+"-Jobs")] {
			t.Errorf("%s may put a row in Jobs, but not delete it", id)
		}
	}
}

// Each row takes one permission from a role, and the stack must be caught without it.
func TestMissingPermissionIsCaught(t *testing.T) {
	c := deploy(t)
	o := c.newOwner("open-id")
	ask := func() { o.try("POST /functions/askVet", `{"message":"记住，薯条对鸡肉过敏"}`) }
	for _, tt := range []struct {
		name, function string
		lacks          permission
		drive          func()
	}{
		{"secrets", "summarizeHistory", permission{"ssm:GetParametersByPath", arn("ssm", "parameter/"+stack)},
			func() { _, _ = c.emulators["summarizeHistory"].invoke([]byte("{}")) }},
		{"a plain call", "askVet", onTable("UpdateItem", stack+"-Accounts"), ask},
		{"a put in a transaction", "askVet", onTable("PutItem", stack+"-Conversations"), ask},
		{"a check in a transaction", "askVet", onTable("ConditionCheckItem", stack+"-Accounts"), ask},
		{"a delete in a transaction", "records", onTable("DeleteItem", stack+"-Accounts"), func() { o.try("PUT /me", `{"consent":false}`) }},
		{"an invocation", "askVet", permission{"lambda:InvokeFunction", arn("lambda", "function:"+stack+"-extractMemory")}, ask},
		{"an index", "upkeep", onTable("Query", stack+"-Jobs/index/due"), func() { _, _ = c.emulators["upkeep"].invoke(scheduled()) }},
	} {
		c.allow(tt.function, tt.lacks, false)
		tt.drive()
		if got, want := c.takeDenied(), tt.function+": "+tt.lacks.String(); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got the denials %q, want %q", tt.name, got, want)
		}
		c.allow(tt.function, tt.lacks, true)
	}
}
