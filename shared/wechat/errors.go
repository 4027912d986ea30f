package wechat

import (
	"errors"
	"fmt"
)

// Every error from a Client is exactly one of these, by errors.Is.
var (
	// ErrBadCode is Login's answer to a code that is wrong, used or expired, or
	// whose user WeChat has blocked.
	ErrBadCode = errors.New("the login code was not accepted")
	// ErrDeclined means that the user has no subscription left. It is final.
	ErrDeclined = errors.New("the user has not subscribed")
	// ErrRejected is final for this request and says nothing about others.
	ErrRejected = errors.New("WeChat rejected the request")
	// ErrSetup is final, and an operator should look at the settings or account.
	ErrSetup = errors.New("the WeChat setup needs attention")
	// ErrTryLater means that nothing was sent, and that trying again may work.
	ErrTryLater = errors.New("WeChat is unavailable")
	// ErrOutcomeUnknown is Send's answer when the message may have gone out.
	// WeChat cannot recognise a repeat.
	ErrOutcomeUnknown = errors.New("WeChat may or may not have sent the message")
)

// An errcode is WeChat's number for a failure. The message that comes with it
// is never read, since it can quote the request.
type errcode int

const (
	codeBusy          errcode = -1
	codeInvalidToken  errcode = 40001
	codeMalformedAuth errcode = 40014
	codeExpiredToken  errcode = 42001
	codeRiskyContent  errcode = 87014
)

func (c errcode) Error() string {
	meaning, kind := c.describe()
	return fmt.Sprintf("%v: %s (errcode %d)", kind, meaning, int(c))
}

func (c errcode) Unwrap() error {
	_, kind := c.describe()
	return kind
}

func (c errcode) describe() (meaning string, kind error) {
	switch c {
	case codeBusy:
		return "system busy", ErrTryLater
	case 43108:
		return "another message to this user is under way", ErrTryLater
	case 45009, 45011:
		return "call quota reached", ErrTryLater
	case 40029, 40163, 41008:
		return "invalid, used or expired", ErrBadCode
	case 40226:
		return "user blocked as risky", ErrBadCode
	case 43101:
		return "refused, or every subscription is used", ErrDeclined
	case 40003:
		return "invalid openid", ErrRejected
	case 45168, codeRiskyContent:
		return "sensitive words", ErrRejected
	case 47003:
		return "the values do not fit the template's fields", ErrRejected
	case 61010:
		return "the user has not visited in two hours", ErrRejected
	case codeInvalidToken, codeMalformedAuth, codeExpiredToken:
		return "app secret or access token not accepted", ErrSetup
	case 40013, 41002:
		return "invalid app id", ErrSetup
	case 40125, 41004:
		return "invalid app secret", ErrSetup
	case 40164:
		return "this server's IP address is not on the allow-list", ErrSetup
	case 40037:
		return "invalid template id", ErrSetup
	case 41030:
		return "the page is not in the released mini program", ErrSetup
	case 43107:
		return "subscription messages are banned for this account", ErrSetup
	default:
		return "unexpected error", ErrSetup
	}
}

func tokenRefused(err error) bool {
	return errors.Is(err, codeInvalidToken) || errors.Is(err, codeMalformedAuth) || errors.Is(err, codeExpiredToken)
}
