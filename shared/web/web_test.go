package web

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func fetch(t *testing.T, target, etag string) *httptest.ResponseRecorder {
	req := httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil)
	req.Header.Set("If-None-Match", etag)
	w := httptest.NewRecorder()
	Handler(http.NotFoundHandler()).ServeHTTP(w, req)
	return w
}

func TestHandler(t *testing.T) {
	_, version := read()
	etag := fetch(t, "/", "").Header().Get("ETag")
	for _, tt := range []struct {
		name, path, etag   string
		status             int
		contentType, cache string
	}{
		{"the page is revalidated", "/", "", 200, "text/html", "no-cache"},
		{"and not sent twice", "/", etag, 304, "", "no-cache"},
		{"unless it has changed", "/", `"older"`, 200, "text/html", "no-cache"},
		{"a module is kept", Assets + version + "/main.js", "", 200, "text/javascript", "immutable"},
		{"so is a style sheet", Assets + version + "/css/base.css", "", 200, "text/css", "immutable"},
		{"another release's file", Assets + "0123456789abcdef/main.js", "", 404, "", ""},
		{"a folder", Assets + version + "/views/", "", 404, "", ""},
		{"the page's template", Assets + version + "/index.html", "", 404, "", ""},
	} {
		w := fetch(t, tt.path, tt.etag)
		contentType, cache := w.Header().Get("Content-Type"), w.Header().Get("Cache-Control")
		if w.Code != tt.status || !strings.HasPrefix(contentType, tt.contentType) || !strings.Contains(cache, tt.cache) {
			t.Errorf("%s: got %d, %q, %q; want %d, %q, %q", tt.name, w.Code, contentType, cache, tt.status, tt.contentType, tt.cache)
		}
	}
}

func TestPolicyAllowsTheInlineScript(t *testing.T) {
	w := fetch(t, "/", "")
	script := regexp.MustCompile(`(?s)<script type="module">(.*?)</script>`).FindStringSubmatch(w.Body.String())[1]
	sum := sha256.Sum256([]byte(script))
	if got, want := w.Header().Get("Content-Security-Policy"), base64.StdEncoding.EncodeToString(sum[:]); !strings.Contains(got, want) {
		t.Errorf("policy %q lacks the script's hash %s", got, want)
	}
	if strings.Contains(w.Body.String(), "{{") {
		t.Error("a placeholder is left in the page")
	}
}

func TestFilesAreSelfContainedText(t *testing.T) {
	imports := regexp.MustCompile(`(?m)^import .* from "(.+)";`)
	hosts := regexp.MustCompile(`https?://[\w.]+`)
	files := load().files
	for name, f := range files {
		if !utf8.ValidString(f.content) {
			t.Errorf("%s is not text, which the gateway would corrupt", name)
		}
		for _, m := range imports.FindAllStringSubmatch(f.content, -1) {
			if _, ok := files[path.Join(path.Dir(name), m[1])]; !ok {
				t.Errorf("%s imports %s, which is not served", name, m[1])
			}
		}
		for _, host := range hosts.FindAllString(f.content, -1) {
			if host != "http://www.w3.org" { // the name of SVG, never fetched
				t.Errorf("%s names the outside host %s", name, host)
			}
		}
	}
}
