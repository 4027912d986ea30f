package apptest

import (
	"testing"

	"petlore/shared/wechat/wechattest"
)

// WithWeChat points the app at a stand-in for WeChat.
func WithWeChat(wx *wechattest.Server) Settings {
	cfg := wx.Config()
	return Settings{
		"WECHAT_APP_ID": cfg.AppID, "WECHAT_APP_SECRET": cfg.Secret, "WECHAT_BASE_URL": cfg.BaseURL,
		"WECHAT_TEMPLATE_ID": wechattest.TemplateID,
	}
}

// WithSubscriptions returns the world with a WeChat at which a user has agreed to n messages.
func WithSubscriptions(t *testing.T, w *World, openID string, n int) (*World, *wechattest.Server) {
	wx := wechattest.New(t)
	for range n {
		wx.Subscribe(openID, wechattest.TemplateID)
	}
	return w.Instance(WithWeChat(wx)), wx
}
