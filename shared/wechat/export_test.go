package wechat

// The tests stand outside the package, since wechattest imports it.

const DefaultFields = defaultFields

var Fit = fit
