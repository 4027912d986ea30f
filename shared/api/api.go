// Package api is the HTTP face of Petlore, and the adapter that feeds it
// Lambda's events. Handlers are typed functions; identifying the caller,
// decoding, and turning errors into problems each happen in one place.
package api

import (
	"context"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"petlore/shared/account"
	"petlore/shared/chat"
	"petlore/shared/fault"
	"petlore/shared/memory"
	"petlore/shared/observe"
	"petlore/shared/quota"
	"petlore/shared/record"
	"petlore/shared/store"
)

const (
	maxBody       = 1 << 20
	bearerScheme  = "bearer"
	functionsPath = "/functions/"
)

// StreamFactor is how many times as long as a buffered answer a stream may take.
const StreamFactor = 4

// Config is what every route needs.
type Config struct {
	Sessions  account.Sessions
	Timeout   time.Duration // of a buffered answer
	Origins   []string      // whose pages may call from a browser
	Media     Media
	Moderator chat.Moderator // of the text that others will see; nil for none
	Writable  func() error   // says why the data cannot be written; nil where that cannot be known
}

// Routes adds one function's routes to a handler.
type Routes func(*router)

type router struct {
	Config
	mux *http.ServeMux
	api huma.API
}

// New returns a handler for these routes.
func New(cfg Config, routes ...Routes) http.Handler {
	return watch(allowOrigins(cfg.Origins, newRouter(cfg, routes).mux))
}

// configureHuma sets the parts of huma that can only be set for the process.
var configureHuma = sync.OnceFunc(func() {
	huma.NewError = newProblem
	huma.DefaultArrayNullable = false
})

func newRouter(cfg Config, routes []Routes) *router {
	configureHuma()
	doc := huma.DefaultConfig("Petlore", "1")
	doc.CreateHooks, doc.OpenAPIPath, doc.DocsPath, doc.SchemasPath = nil, "", "", ""
	doc.Formats = utf8JSON
	doc.AllowAdditionalPropertiesByDefault = true
	doc.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	for _, list := range []reflect.Type{reflect.TypeFor[memory.Times](), reflect.TypeFor[memory.Doses](), reflect.TypeFor[memory.Weekdays]()} {
		doc.Components.Schemas.RegisterTypeAlias(list, reflect.TypeFor[[]string]())
	}
	doc.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[record.ValueChange](), reflect.TypeFor[memory.Value]())
	doc.Components.SecuritySchemes = map[string]*huma.SecurityScheme{bearerScheme: {Type: "http", Scheme: "bearer"}}

	r := &router{Config: cfg, mux: http.NewServeMux()}
	r.api = humago.New(r.mux, doc)
	r.mux.HandleFunc("/", noRoute)
	for _, add := range routes {
		add(r)
	}
	return r
}

func noRoute(w http.ResponseWriter, req *http.Request) {
	problemFor(req.Context(), fault.New(fault.NotFound, "there is no route for this method and path")).write(w)
}

// route describes an operation.
type route struct {
	pattern string // such as "GET /pets/{id}"
	summary string
	status  int // of success; 0 for 200
}

func (rt route) operation() huma.Operation {
	method, path, _ := strings.Cut(rt.pattern, " ")
	op := huma.Operation{
		OperationID: huma.GenerateOperationID(method, path, struct{}{}),
		Method:      method, Path: path, Summary: rt.summary, DefaultStatus: rt.status, MaxBodyBytes: maxBody,
	}
	if takesMedia(path) {
		op.MaxBodyBytes, op.BodyReadTimeout = maxMediaBody, mediaReadTimeout
	}
	if strings.Contains(path, "{id}") {
		op.Parameters = []*huma.Param{{Name: "id", In: "path", Required: true, Description: "The pet's id", Schema: &huma.Schema{Type: huma.TypeString}}}
	}
	return op
}

// body is a request or a response that is nothing but its JSON.
type body[T any] struct{ Body T }

// none is a request with no input.
type none struct{}

// public adds a route that needs no token.
func public[In, Out any](r *router, op huma.Operation, handle func(context.Context, *In) (Out, error)) {
	huma.Register(r.api, op, func(ctx context.Context, in *In) (*body[Out], error) {
		ctx, cancel := within(ctx, r.Timeout)
		defer cancel()
		out, err := handle(ctx, in)
		if err != nil {
			return nil, problemFor(ctx, err)
		}
		return &body[Out]{out}, nil
	})
}

// private adds a route for the owner whom the token names. It opens the account
// on the pet in the path, if there is one, so that no handler can be reached
// with a pet that they may not read. What they may change is the commit's to say.
func private[In, Out any](r *router, rt route, handle func(context.Context, store.Access, *In) (Out, error)) {
	public(r, r.authenticated(rt), func(ctx context.Context, in *In) (out Out, err error) {
		v := visitorOf(ctx)
		access, err := r.Sessions.Store.Open(ctx, v.OwnerID, v.petID)
		if err == nil {
			err = moderate(ctx, r.Moderator, access, in)
		}
		if err != nil {
			return out, err
		}
		return handle(ctx, access, in)
	})
}

// operation adds a route that changes the record of the pet in the path, or of the person.
func operation[In, Out any](r *router, rt route, do func(context.Context, *record.Record, *In) (Out, error)) {
	private(r, rt, func(ctx context.Context, a store.Access, in *In) (Out, error) {
		return record.Do(ctx, r.Sessions.Store, a, func(rec *record.Record) (Out, error) { return do(ctx, rec, in) })
	})
}

// withBody adapts a use case whose whole input is the request's body.
func withBody[In, Out any](do func(context.Context, store.Access, In) (Out, error)) func(context.Context, store.Access, *body[In]) (Out, error) {
	return func(ctx context.Context, a store.Access, in *body[In]) (Out, error) { return do(ctx, a, in.Body) }
}

// visitor carries the token's owner from the middleware to the handler.
type visitor struct {
	store.Caller
	petID string
}

type visitorKey struct{}

func visitorOf(ctx context.Context) visitor { return ctx.Value(visitorKey{}).(visitor) }

// authenticated returns an operation that checks the token before it reads the body.
func (r *router) authenticated(rt route) huma.Operation {
	op := rt.operation()
	op.Security = []map[string][]string{{bearerScheme: {}}}
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		scheme, token, _ := strings.Cut(ctx.Header("Authorization"), " ")
		if !strings.EqualFold(scheme, bearerScheme) {
			token = ""
		}
		caller, err := r.Sessions.Verify(token)
		if err != nil {
			_, w := humago.Unwrap(ctx)
			problemFor(ctx.Context(), err).write(w)
			return
		}
		observe.NameOwner(ctx.Context(), caller.OwnerID)
		tracked, record := quota.Track(ctx.Context(), r.Sessions.Store, caller.OwnerID)
		defer record()
		next(huma.WithValue(huma.WithContext(ctx, tracked), visitorKey{}, visitor{caller, ctx.Param("id")}))
	}}
	return op
}

// lambdaMargin is the time left for a reply to leave before Lambda's deadline.
const lambdaMargin = 500 * time.Millisecond

func within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		timeout = min(timeout, time.Until(deadline)-lambdaMargin)
	}
	return context.WithTimeout(ctx, timeout)
}
