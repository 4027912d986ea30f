package notify

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"petlore/shared/store"
	"petlore/shared/wechat"
)

// notify makes the one call to WeChat that delivers n.
func (s Service) notify(ctx context.Context, a store.Access, n store.Notification, left func()) error {
	return s.WeChat.Notify(ctx,
		wechat.Message{To: a.OpenID, TemplateID: cmp.Or(n.TemplateID, s.TemplateID), Page: cmp.Or(n.Page, s.pageFor(n)), State: s.State, Left: left},
		wechat.Notice{Pet: a.Pet.Name, Content: cmp.Or(n.Title, n.Message), At: n.CreatedAt.In(a.Zone())},
		s.Fields)
}

// pageFor tells the operator's page what was tapped. WeChat wants no leading slash.
func (s Service) pageFor(n store.Notification) string {
	if s.Page == "" {
		return ""
	}
	query, joint := url.Values{"kind": {string(n.Kind)}}, "?"
	if n.PetID != "" {
		query.Set("petId", n.PetID)
	}
	if strings.Contains(s.Page, "?") {
		joint = "&"
	}
	return strings.TrimPrefix(s.Page, "/") + joint + query.Encode()
}
