// Package web serves the owner's page: plain ES modules, embedded as they are
// written. Every file is text, since that is all the gateway adapter returns.
package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/hex"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// Assets is the path under which the page's files are served.
const Assets = "/assets/"

//go:embed static
var static embed.FS

// The files of static that are not served as they are.
const (
	pageFile  = "index.html"
	bootFile  = "boot.js"  // goes inline, since only the browser knows the path that the page came by
	typesFile = "types.js" // only comments
)

// The system's own table of types differs between machines, and a browser
// refuses a module of the wrong type.
var contentTypes = map[string]string{
	".js":  "text/javascript; charset=utf-8",
	".css": "text/css; charset=utf-8",
}

type file struct {
	contentType, cacheControl, content string
}

type site struct {
	files  map[string]file // by the path of their URL
	etag   string
	policy string
}

// load puts a digest of all the files into the path of each, so that a browser
// keeps them for good and never mixes two releases.
var load = sync.OnceValue(func() site {
	sources, version := read()
	s := site{files: map[string]file{}, etag: `"` + version + `"`}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if contentType, ok := contentTypes[path.Ext(name)]; ok && name != bootFile && name != typesFile {
			s.files[Assets+version+"/"+name] = file{contentType, "public, max-age=31536000, immutable", sources[name]}
			names = append(names, name)
		}
	}
	boot := strings.NewReplacer(
		"{{version}}", version,
		"{{files}}", strings.Join(names, " "),
		"\r\n", "\n", // as a browser does before it hashes the script
	).Replace(sources[bootFile])
	s.files["/"] = file{"text/html; charset=utf-8", "no-cache", strings.Replace(sources[pageFile], "{{boot}}", boot, 1)}
	s.policy = policy(boot)
	return s
})

// read returns the embedded files by name, and a digest of them all.
func read() (sources map[string]string, version string) {
	sources, digest := map[string]string{}, sha256.New()
	_ = fs.WalkDir(static, ".", func(name string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		content, _ := static.ReadFile(name) // empty for a folder
		sources[strings.TrimPrefix(name, "static/")] = string(content)
		digest.Write(append([]byte(name), content...))
		return nil
	})
	return sources, hex.EncodeToString(digest.Sum(nil)[:8])
}

// policy allows the page its own files, its own API and one inline script.
// Trusted Types make the browser refuse innerHTML and its kin outright.
func policy(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "default-src 'none'; script-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'; " +
		"style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; " +
		"frame-ancestors 'none'; require-trusted-types-for 'script'"
}

// Handler serves the page at / and its files under [Assets], and leaves any
// other path to notFound.
func Handler(notFound http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s := load()
		f, ok := s.files[r.URL.Path]
		if !ok {
			notFound.ServeHTTP(w, r)
			return
		}
		h := w.Header()
		h.Set("Content-Type", f.contentType)
		h.Set("Cache-Control", f.cacheControl)
		h.Set("ETag", s.etag)
		h.Set("Content-Security-Policy", s.policy)
		h.Set("Referrer-Policy", "no-referrer")
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(f.content))
	})
}
