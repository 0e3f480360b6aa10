// Package jwt signs players in with JSON Web Tokens that the studio's backend issues.
// It stands apart from package server, so that a program that needs none does not link it.
package jwt

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	jose "github.com/golang-jwt/jwt/v5"

	"github.com/sametick/sametick/server"
)

const (
	defaultAudience = "sametick"
	// leeway is how far the issuer's clock may be from ours.
	leeway = 5 * time.Second
)

// Options say which tokens are good. Give Secret or JWKS.
type Options struct {
	// Secret is the key of tokens signed with HS256, HS384 or HS512. It has 32 bytes or more.
	Secret string
	// JWKS is the https address of the public keys of tokens signed with RSA, ECDSA or Ed25519.
	JWKS string
	// Audience must be among a token's aud. The default is "sametick".
	Audience string
	// Issuer, if set, must be a token's iss.
	Issuer string
	// Guests admits those who bring no token. A bad token is refused even so.
	Guests bool
	// Logger hears of keys that could not be fetched. The default is slog's.
	Logger *slog.Logger
}

// Check says what is wrong with the options, without fetching anything or repeating the secret.
func (o Options) Check() error {
	switch {
	case (o.Secret == "") == (o.JWKS == ""):
		return errors.New("tokens are checked by a secret or by a JWKS; give one of the two")
	case o.JWKS != "":
		return checkAddress(o.JWKS)
	case len(o.Secret) < minSecret:
		return fmt.Errorf("the tokens' secret has %d bytes, and could be guessed; it needs %d or more", len(o.Secret), minSecret)
	}
	return nil
}

// claims are those of a token that we read.
type claims struct {
	jose.RegisteredClaims
	Name    string          `json:"name"`
	Room    string          `json:"room"`
	Data    json.RawMessage `json:"data"`
	Options json.RawMessage `json:"options"`
}

// Authenticate returns the value for [server.Options.Authenticate]. It fetches
// a JWKS at once, and keeps it fresh until the context ends.
func Authenticate(ctx context.Context, o Options) (func(*http.Request, string) (server.Identity, error), error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	keys, err := keysOf(ctx, o)
	if err != nil {
		return nil, err
	}
	o.Audience = cmp.Or(o.Audience, defaultAudience)
	parser := jose.NewParser(
		jose.WithValidMethods(keys.algorithms), jose.WithExpirationRequired(), jose.WithLeeway(leeway),
		jose.WithAudience(o.Audience), jose.WithIssuer(o.Issuer), jose.WithStrictDecoding(),
	)
	return func(_ *http.Request, token string) (server.Identity, error) {
		if token == "" && o.Guests {
			return server.Identity{}, nil
		} else if token == "" {
			return server.Identity{}, errors.New("this server admits no guests; sign in first")
		}
		var c claims
		if _, err := parser.ParseWithClaims(token, &c, keys.find); err != nil {
			return server.Identity{}, o.explain(err)
		}
		return c.identity()
	}, nil
}

// explain words a refusal for the player. The library's own text may quote the token.
func (o Options) explain(err error) error {
	switch {
	case errors.Is(err, jose.ErrTokenMalformed):
		return errors.New("the token is not a JWT, or one of its claims has the wrong type")
	case !errors.Is(err, jose.ErrTokenInvalidClaims):
		return errors.New("the token is not signed by a key and an algorithm that this server trusts")
	case errors.Is(err, jose.ErrTokenExpired):
		return errors.New("the token has expired; sign in again")
	case errors.Is(err, jose.ErrTokenNotValidYet):
		return errors.New("the token is not good yet")
	case errors.Is(err, jose.ErrTokenInvalidAudience):
		return fmt.Errorf("the token is for another service; its aud must be %q", o.Audience)
	case errors.Is(err, jose.ErrTokenInvalidIssuer):
		return fmt.Errorf("the token is from another issuer; its iss must be %q", o.Issuer)
	case o.Issuer != "":
		return errors.New("the token needs the claims exp, aud and iss")
	}
	return errors.New("the token needs the claims exp and aud")
}

func (c *claims) identity() (server.Identity, error) {
	if c.Subject == "" {
		return server.Identity{}, errors.New("the token needs the claim sub, which is the player's account")
	}
	identity := server.Identity{UID: c.Subject, Name: c.Name, Room: c.Room}
	var err error
	if identity.Data, err = plain("data", c.Data); err == nil {
		identity.Options, err = plain("options", c.Options)
	}
	return identity, err
}

func plain(claim string, raw json.RawMessage) (value any, err error) {
	if raw != nil && json.Unmarshal(raw, &value) != nil {
		return nil, fmt.Errorf("the token's %s holds a number that is out of range", claim)
	}
	return value, nil
}
