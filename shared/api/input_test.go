package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "petlore/shared/app/apptest"
	"petlore/shared/fault"
)

func TestBadInputIsRefusedByName(t *testing.T) {
	long := func(n int) string { return strings.Repeat("猫", n) }
	Each(t, func(t *testing.T, w *World) {
		o := w.Owner("a")
		for _, tt := range []struct {
			route string
			body  any
			want  fault.Code
			names string
		}{
			{AskVet, JSON{}, fault.Invalid, "message"},
			{AskVet, JSON{"message": 7}, fault.Invalid, "message"},
			{AskVet, `{"message":`, fault.Invalid, "JSON"},
			{AskVet, JSON{"message": long(4001)}, fault.TooLarge, "4000"},
			{"PUT /me", JSON{"padding": long(400_000)}, fault.TooLarge, "1048576"},
			{AskVet, JSON{"message": "好", "history": []JSON{{"role": "cat", "content": "喵"}}}, fault.Invalid, "history[0].role"},
			{AskVet, JSON{"message": "好", "conversationId": long(3000)}, fault.NotFound, "conversation"},
			{AskVet, JSON{"message": "好", "petId": long(3000)}, fault.NotFound, "pet"},
			{"POST /functions/extractMemory", JSON{}, fault.Invalid, "messages"},
			{"POST /functions/extractMemory", JSON{"messages": []JSON{{"role": "user", "content": "吐了", "time": "10:32"}}}, fault.Invalid, "time"},
			{"PUT /me", JSON{"timezone": "Mars/Olympus"}, fault.Invalid, "timezone"},
			{"POST /pets", JSON{"name": long(41)}, fault.TooLarge, "40"},
			{"POST /pets", JSON{"name": " "}, fault.Invalid, "name"},
			{"POST /pets", JSON{"name": "球", "type": " "}, fault.Invalid, "type"},
			{"PUT /pets/{pet}", JSON{"birthday": "2999-01-01"}, fault.Invalid, "birthday"},
			{"POST /pets/{pet}/memories", JSON{"category": "health", "content": long(501)}, fault.TooLarge, "500"},
			{"POST /pets/{pet}/memories", JSON{"category": "identity", "content": "护士"}, fault.Invalid, "category"},
			{"POST /pets/{pet}/memories", JSON{"category": "health", "content": "好", "slot": "hat"}, fault.Invalid, "slot"},
			{"POST /pets/{pet}/memories/batch", JSON{"memories": slices.Repeat([]JSON{{"category": "diet", "content": "鱼"}}, 41)}, fault.TooLarge, "40"},
			{"GET /pets/{pet}/memories?limit=201", nil, fault.Invalid, "limit"},
			{"GET /pets/{pet}/memories?cursor=x", nil, fault.Invalid, "cursor"},
			{"GET /pets/{pet}/events?cursor=x", nil, fault.Invalid, "cursor"},
			{"GET /pets/{pet}/conversations?cursor=turn_", nil, fault.Invalid, "cursor"},
			{"GET /pets/{pet}/conversations?cursor=head_a%ff", nil, fault.Invalid, "cursor"},
			{"GET /nowhere", nil, fault.NotFound, "route"},
		} {
			r := o.Send(tt.route, tt.body)
			if r.Fault() != tt.want || !strings.Contains(r.Body.String(), tt.names) || r.Header().Get("Content-Type") != "application/problem+json" {
				t.Errorf("%s %.60v: got %.300s, want %s naming %s", tt.route, tt.body, r.Body, tt.want, tt.names)
			}
		}
		if n := len(w.Model.Requests()); n != 0 {
			t.Errorf("bad input cost %d model calls", n)
		}
		Do[JSON](o, AskVet, JSON{"message": long(4000), "conversationId": nil, "unknownField": 1})
		for i := range 49 {
			o.WithPet(fmt.Sprint(i), "cat")
		}
		if got := o.Send("POST /pets", JSON{"name": "51"}).Fault(); got != fault.TooLarge {
			t.Errorf("the 51st pet: got %q", got)
		}
	})
}
