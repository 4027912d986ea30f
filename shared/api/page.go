package api

import (
	"net/http"

	"petlore/shared/web"
)

// Page is the routes of the owner's web page. They need no token: the page holds
// no data, and reads its token from the URL's fragment.
func Page() Routes {
	return func(r *router) {
		page := web.Handler(http.HandlerFunc(noRoute))
		r.mux.Handle("GET /{$}", page)
		r.mux.Handle("GET "+web.Assets, page)
	}
}
