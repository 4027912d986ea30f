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
	kind, meaning := c.describe()
	return fmt.Sprintf("%v: %s (errcode %d)", kind, meaning, int(c))
}

func (c errcode) Unwrap() error {
	kind, _ := c.describe()
	return kind
}

func (c errcode) describe() (kind error, meaning string) { //nolint:staticcheck // kind is a result, not a failure
	switch c {
	case codeBusy:
		return ErrTryLater, "system busy"
	case 43108:
		return ErrTryLater, "another message to this user is under way"
	case 45009, 45011:
		return ErrTryLater, "call quota reached"
	case 40029, 40163, 41008:
		return ErrBadCode, "invalid, used or expired"
	case 40226:
		return ErrBadCode, "user blocked as risky"
	case 43101:
		return ErrDeclined, "refused, or every subscription is used"
	case 40003:
		return ErrRejected, "invalid openid"
	case 45168, codeRiskyContent:
		return ErrRejected, "sensitive words"
	case 47003:
		return ErrRejected, "the values do not fit the template's fields"
	case 61010:
		return ErrRejected, "the user has not visited in two hours"
	case codeInvalidToken, codeMalformedAuth, codeExpiredToken:
		return ErrSetup, "app secret or access token not accepted"
	case 40013, 41002:
		return ErrSetup, "invalid app id"
	case 40125, 41004:
		return ErrSetup, "invalid app secret"
	case 40164:
		return ErrSetup, "this server's IP address is not on the allow-list"
	case 40037:
		return ErrSetup, "invalid template id"
	case 41030:
		return ErrSetup, "the page is not in the released mini program"
	case 43107:
		return ErrSetup, "subscription messages are banned for this account"
	default:
		return ErrSetup, "unexpected error"
	}
}

func tokenRefused(err error) bool {
	return errors.Is(err, codeInvalidToken) || errors.Is(err, codeMalformedAuth) || errors.Is(err, codeExpiredToken)
}
