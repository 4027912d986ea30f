package wechat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Template is a subscription template of the mini program.
type Template struct {
	ID, Title string
	Fields    []Field // in the order shown
}

// A Field is one line of a template.
type Field struct {
	Key     string   // such as thing1
	Label   string   // what the user sees before the value
	Choices []string // the only values it takes, if it is an enumeration
}

var (
	fieldLine  = lazyPattern(`(?m)^(.*?)[:： ]*\{\{(\w+)\.DATA\}\}`)
	petLabel   = lazyPattern(`宠物$|爱宠$|宠物名|昵称|姓名|名字|对象`)
	whatLabel  = lazyPattern(`内容|事项|详情|原因`)
	notesLabel = lazyPattern(`提示|提醒|说明|备注`)
)

func lazyPattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Templates lists the templates that the mini program has added.
func (c *Client) Templates(ctx context.Context) ([]Template, error) {
	var reply struct {
		Data []struct {
			ID             string `json:"priTmplId"`
			Title, Content string
			Enumerations   []struct {
				Key     string   `json:"keywordCode"`
				Choices []string `json:"enumValueList"`
			} `json:"keywordEnumValueList"`
		}
	}
	if err := c.doWithToken(ctx, call{path: "/wxaapi/newtmpl/gettemplate", reply: &reply}); err != nil {
		return nil, fmt.Errorf("wechat templates: %w", err)
	}
	var templates []Template
	for _, d := range reply.Data {
		choices := map[string][]string{}
		for _, e := range d.Enumerations {
			key, _, _ := strings.Cut(e.Key, ".") // it may end in .DATA
			choices[key] = e.Choices
		}
		t := Template{ID: d.ID, Title: d.Title}
		for _, line := range fieldLine().FindAllStringSubmatch(d.Content, -1) {
			t.Fields = append(t.Fields, Field{Key: line[2], Label: line[1], Choices: choices[line[2]]})
		}
		templates = append(templates, t)
	}
	c.templates.Store(&templates)
	return templates, nil
}

// template asks WeChat only for an id that it has not seen, since a template
// cannot be edited. It has no fields if WeChat does not know it.
func (c *Client) template(ctx context.Context, id string) (Template, error) {
	find := func() (Template, bool) {
		if known := c.templates.Load(); known != nil {
			if i := slices.IndexFunc(*known, func(t Template) bool { return t.ID == id }); i >= 0 {
				return (*known)[i], true
			}
		}
		return Template{}, false
	}
	if t, ok := find(); ok {
		return t, nil
	}
	_, err := c.Templates(ctx)
	t, _ := find()
	return t, err
}

// Has reports whether t has every field that f names.
func (t Template) Has(f Fields) bool {
	return !slices.ContainsFunc([]string{f.Pet, f.Content, f.Time}, func(key string) bool {
		return key != "" && !slices.ContainsFunc(t.Fields, func(field Field) bool { return field.Key == key })
	})
}

// Place says where in t each part of a notice goes. The operator's choice holds
// if t has those fields; otherwise their types and labels decide. Content is
// empty if t has no field for free text.
func (t Template) Place(chosen Fields) Fields {
	if chosen != (Fields{}) && t.Has(chosen) {
		return chosen
	}
	var f Fields
	take := func(part *string, label *regexp.Regexp, types ...string) {
		for _, field := range t.Fields {
			free := *part == "" && !slices.Contains([]string{f.Pet, f.Content, f.Time}, field.Key)
			if free && slices.Contains(types, fieldType(field.Key)) && (label == nil || label.MatchString(field.Label)) {
				*part = field.Key
			}
		}
	}
	take(&f.Time, nil, "time", "date")
	take(&f.Pet, petLabel(), petTypes...)
	take(&f.Content, whatLabel(), "thing")
	take(&f.Content, notesLabel(), "thing")
	take(&f.Content, nil, "thing")
	take(&f.Pet, nil, "name", "thing")
	if f.Content == "" && fieldType(f.Pet) == "thing" { // the message matters more than the name
		f.Pet, f.Content = "", f.Pet
	}
	return f
}

// A Notice is what a message says, whichever template carries it.
type Notice struct {
	Pet, Content string
	At           time.Time // shown in its own zone
}

// Data returns a value for every field of t, as WeChat demands. One that takes
// no part of the notice gets its first choice, the time, or a placeholder.
func (t Template) Data(n Notice, chosen Fields) map[string]string {
	data := t.Place(chosen).Data(n.Pet, n.Content, n.At)
	for _, field := range t.Fields {
		switch kind := fieldType(field.Key); {
		case data[field.Key] != "":
		case len(field.Choices) > 0:
			data[field.Key] = field.Choices[0]
		case kind == "time", kind == "date":
			data[field.Key] = n.At.Format(timeLayout)
		default:
			data[field.Key] = fit(field.Key, "")
		}
	}
	return data
}

// Prepare fetches what [Client.Notify] needs, if the client lacks it, so that Notify
// is then one call. Its errors are Send's, and nothing has been sent.
func (c *Client) Prepare(ctx context.Context) error {
	if _, err := c.currentToken(ctx, nil); err != nil {
		return fmt.Errorf("wechat send: get an access token: %w", err)
	}
	if c.templates.Load() == nil {
		_, _ = c.Templates(ctx) // Notify has ways to do without
	}
	return nil
}

// Notify sends m with n in the fields of its template. If WeChat will not list
// them, the chosen fields are used, or else the usual ones. Its errors are Send's.
func (c *Client) Notify(ctx context.Context, m Message, n Notice, chosen Fields) error {
	if _, err := c.currentToken(ctx, nil); err != nil {
		return fmt.Errorf("wechat send: get an access token: %w", err)
	}
	switch t, err := c.template(ctx, m.TemplateID); {
	case len(t.Fields) > 0:
		m.Data = t.Data(n, chosen)
	case errors.Is(err, ErrTryLater) && chosen == Fields{}:
		return err // a wrong guess would be final
	default:
		m.Data = cmp.Or(chosen, usualFields).Data(n.Pet, n.Content, n.At)
	}
	return c.Send(ctx, m)
}
