// Package account knows who is calling, and keeps their profile, their pets and
// whom they share a pet with.
package account

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"petlore/shared/fault"
	"petlore/shared/ids"
	"petlore/shared/store"
	"petlore/shared/wechat"
)

const (
	tokenLife = 7 * 24 * time.Hour
	maxOpenID = 128
	devPrefix = "dev:"
)

// Sessions logs owners in and recognises them afterwards.
type Sessions struct {
	Store       *store.Store
	WeChat      *wechat.Client // nil for none
	TokenSecret []byte
	IdentityKey []byte           // keys the hash of an openid; changing it orphans every account
	Now         func() time.Time // the clock by which tokens expire
	DevCodes    bool             // the code "dev:<name>" logs in as the openid <name>
}

// Session is the result of logging in.
type Session struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expiresAt"`
	Consent   bool      `json:"consent"`
}

type claims struct {
	jwt.RegisteredClaims
	Identity string `json:"idh"` // lets a turn claim its quota without reading first
}

// Login exchanges a code from wx.login for a session.
func (s Sessions) Login(ctx context.Context, code string) (Session, error) {
	name, dev := strings.CutPrefix(code, devPrefix)
	switch {
	case code == "":
		return Session{}, fault.Required.At("code", "code is empty")
	case dev && s.DevCodes:
		return s.Open(ctx, name)
	case dev:
		return Session{}, fault.New(fault.Unauthenticated, "dev: codes work only under petlore serve --dev")
	case s.WeChat == nil:
		return Session{}, fault.New(fault.Unauthenticated, "no code can be checked, as WECHAT_APP_ID and WECHAT_APP_SECRET are not set")
	}
	openID, err := s.WeChat.Login(ctx, code)
	switch {
	case errors.Is(err, wechat.ErrBadCode):
		return Session{}, fault.New(fault.Unauthenticated, "WeChat did not accept the code; call wx.login for a new one")
	case err != nil:
		slog.ErrorContext(ctx, "WeChat login failed", "error", err)
		return Session{}, fault.New(fault.Unavailable, "WeChat could not check the code; try again")
	}
	return s.Open(ctx, openID)
}

// Open starts a session for an openid that the caller vouches for.
func (s Sessions) Open(ctx context.Context, openID string) (Session, error) {
	owner, err := s.Owner(ctx, openID)
	if err != nil {
		return Session{}, err
	}
	expires := s.Now().Add(tokenLife).UTC().Truncate(time.Second)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{Subject: owner.ID, ExpiresAt: jwt.NewNumericDate(expires)},
		Identity:         owner.Identity,
	}).SignedString(s.TokenSecret)
	return Session{Token: token, ExpiresAt: expires, Consent: owner.Consents()}, err
}

// Owner returns the owner with this openid, making one if there is none.
func (s Sessions) Owner(ctx context.Context, openID string) (store.Owner, error) {
	if err := checkOpenID(openID); err != nil {
		return store.Owner{}, err
	}
	owner := store.Owner{ID: ids.New(), Identity: s.hash(openID), OpenID: openID, CreatedAt: s.Store.Now().UTC(), Profile: store.FirstProfile()}
	var known store.Identity
	err := s.Store.Update(ctx, store.Scope{}, func(tx *store.Tx) (err error) {
		if known, err = tx.Identity(ctx, owner.Identity); err != nil || known.Taken() {
			return err
		}
		tx.PutIdentity(owner.Identity, store.Identity{OwnerID: owner.ID, ErasedImport: known.ErasedImport})
		tx.PutOwner(owner)
		return tx.UseKey(ctx, s.hash)
	})
	switch {
	case err != nil || !known.Taken():
		return owner, err
	case known.Banned:
		return store.Owner{}, store.ErrDisabled
	}
	account, err := s.Store.Account(ctx, known.OwnerID)
	if err != nil || account.OpenID != "" {
		return account.Owner, err
	}
	err = s.Store.Update(ctx, store.Scope{OwnerID: account.ID}, func(tx *store.Tx) (err error) { // a salvage could not know it
		owner, err = tx.Owner(ctx)
		owner.OpenID = openID
		tx.PutOwner(owner)
		return err
	})
	return owner, err
}

func checkOpenID(openID string) error {
	if openID == "" || len(openID) > maxOpenID {
		return fault.New(fault.Invalid, "an openid must have from 1 to %d characters", maxOpenID)
	}
	return nil
}

func (s Sessions) hash(openID string) string {
	mac := hmac.New(sha256.New, s.IdentityKey)
	mac.Write([]byte("openid:" + openID))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// Verify returns whose token this is. Whether the account still exists is found
// out when it is read.
func (s Sessions) Verify(token string) (store.Caller, error) {
	var c claims
	_, err := jwt.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) { return s.TokenSecret, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired(), jwt.WithTimeFunc(s.Now))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return store.Caller{}, fault.New(fault.Unauthenticated, "the token has expired; log in again")
	case err != nil || !ids.Valid(c.Subject):
		return store.Caller{}, fault.New(fault.Unauthenticated, "send the token from login as Authorization: Bearer <token>")
	}
	return store.Caller{OwnerID: c.Subject, Identity: c.Identity}, nil
}
