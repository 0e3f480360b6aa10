package jwt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	jose "github.com/golang-jwt/jwt/v5"
	"golang.org/x/time/rate"
)

const (
	minSecret = 32 // bytes
	// A JWKS is fetched once a refreshPeriod, and for a token of an unknown key once an unknownKeyPeriod at most.
	refreshPeriod    = 10 * time.Minute
	unknownKeyPeriod = 30 * time.Second
	fetchPatience    = 3 * time.Second
)

// keys are what tokens are checked against. A secret and public keys share no
// algorithm, so that a public key can never be taken for a secret.
type keys struct {
	algorithms []string
	find       jose.Keyfunc
}

func keysOf(ctx context.Context, o Options) (keys, error) {
	if o.Secret != "" {
		secret := []byte(o.Secret)
		return keys{[]string{"HS256", "HS384", "HS512"}, func(*jose.Token) (any, error) { return secret, nil }}, nil
	}
	log := cmp.Or(o.Logger, slog.Default())
	set, err := keyfunc.NewDefaultOverrideCtx(ctx, []string{o.JWKS}, keyfunc.Override{
		HTTPTimeout: fetchPatience, RateLimitWaitMax: fetchPatience, RefreshInterval: refreshPeriod,
		RefreshUnknownKID: rate.NewLimiter(rate.Every(unknownKeyPeriod), 1), NoErrorReturnFirstHTTPReq: new(false),
		RefreshErrorHandlerFunc: func(string) func(context.Context, error) {
			return func(_ context.Context, err error) {
				log.Warn("the JWKS could not be fetched, so its last keys stay in use", "error", err)
			}
		},
	})
	if err != nil {
		return keys{}, fmt.Errorf("the JWKS could not be fetched: %w", err)
	}
	if all, err := set.VerificationKeySet(ctx); err != nil || len(all.Keys) == 0 {
		return keys{}, errors.New(`the JWKS holds no key; its address must answer with {"keys": [...]}`)
	}
	return keys{[]string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}, set.Keyfunc}, nil
}

// checkAddress refuses one at which someone on the way could put in keys of their own.
func checkAddress(text string) error {
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		addr, _ := netip.ParseAddr(u.Hostname()) // a name gives the zero address
		if u.Scheme == "https" || u.Scheme == "http" && (addr.IsLoopback() || u.Hostname() == "localhost") {
			return nil
		}
	}
	return errors.New("the JWKS's address must look like https://example.com/jwks.json; plain http is for loopback only")
}
