//go:build aws

package functions_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestCheckStack runs the operator's commands against a deployed stack.
func TestCheckStack(t *testing.T) {
	c := deploy(t)
	petlore := func(wantOK bool, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), filepath.Join(tool(t, "SAM_BUILD"), "petlore"), args...)
		cmd.Env = append(c.credentials(operator), "TOKEN_SECRET=the-operators-own-secret")
		out, err := cmd.CombinedOutput()
		if (err == nil) != wantOK {
			t.Errorf("petlore %v: %v\n%s", args, err, out)
		}
		for name, value := range secrets {
			if strings.Contains(string(out), value) {
				t.Errorf("petlore %v printed %s", args, name)
			}
		}
		return strings.Join(strings.Fields(string(out)), " ")
	}
	check := []string{"check", "--stack", stack}

	contains(t, "no such stack", petlore(false, "check", "--stack", "other"), `no Petlore stack "other" in the region `+region)

	c.putParameter("TOKEN_SECRET", "short")
	contains(t, "a bad secret", petlore(false, check...), "TOKEN_SECRET must have", "/"+stack+"/<VARIABLE>")
	c.putParameter("TOKEN_SECRET", secrets["TOKEN_SECRET"])

	c.allow("login", permission{"ssm:GetParametersByPath", arn("ssm", "parameter/"+stack)}, false)
	c.administer("dynamodb", target("DynamoDB_20120810.UpdateTable"),
		[]byte(`{"TableName":"`+stack+`-Jobs","GlobalSecondaryIndexUpdates":[{"Delete":{"IndexName":"due"}}]}`))
	contains(t, "a broken stack", petlore(false, check...), "FAIL table Jobs", "FAIL function login", "2 of the checks failed",
		"ok table Accounts", "ok function upkeep", "ok model scripted", "ok WeChat gave")
	c.takeDenied()

	token, _, _ := strings.Cut(petlore(true, "token", "--stack", stack, "open-id"), " ")
	(&owner{cloud: c, token: token}).do("GET /me", "", `"consent":false`)
}
