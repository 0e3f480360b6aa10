package jwt_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	jose "github.com/golang-jwt/jwt/v5"

	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/server/jwt"
)

const secret = "0123456789abcdef0123456789abcdef"

type claims = jose.MapClaims

// sign makes a good token for the account u1, but for the changes. A nil one takes a claim away.
func sign(t testing.TB, method jose.SigningMethod, key any, kid string, changes claims) string {
	t.Helper()
	c := claims{"sub": "u1", "aud": "sametick", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(c, changes)
	maps.DeleteFunc(c, func(_ string, value any) bool { return value == nil })
	token := jose.NewWithClaims(method, c)
	token.Header["kid"] = kid
	text, err := token.SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func bySecret(t testing.TB, changes claims) string {
	return sign(t, jose.SigningMethodHS256, []byte(secret), "", changes)
}

func checker(t testing.TB, options jwt.Options) func(token string) (server.Identity, error) {
	t.Helper()
	authenticate, err := jwt.Authenticate(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return func(token string) (server.Identity, error) { return authenticate(nil, token) }
}

func wantError(t *testing.T, what string, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("%s gave %v, want an error that says %q", what, err, says)
	}
}

func TestATokensClaimsAreThePlayersIdentity(t *testing.T) {
	got, err := checker(t, jwt.Options{Secret: secret})(bySecret(t, claims{
		"name": "Åsa", "room": "match 7", "data": claims{"rank": 3}, "options": []string{"dust"}, "aud": []string{"shop", "sametick"},
	}))
	want := server.Identity{UID: "u1", Name: "Åsa", Room: "match 7", Data: map[string]any{"rank": 3.0}, Options: []any{"dust"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABadTokenIsRefusedWithItsReasonEvenWhereGuestsAreWelcome(t *testing.T) {
	check := checker(t, jwt.Options{Secret: secret, Guests: true})
	good, other := strings.Split(bySecret(t, nil), "."), strings.Split(bySecret(t, claims{"sub": "u2"}), ".")
	for what, c := range map[string]struct{ token, says string }{
		"junk":              {"s3cret", "not a JWT"},
		"another key":       {sign(t, jose.SigningMethodHS256, []byte(secret+"!"), "", nil), "not signed by"},
		"no signature":      {sign(t, jose.SigningMethodNone, jose.UnsafeAllowNoneSignatureType, "", nil), "not signed by"},
		"altered claims":    {good[0] + "." + other[1] + "." + good[2], "not signed by"},
		"an old one":        {bySecret(t, claims{"exp": time.Now().Add(-time.Minute).Unix()}), "expired"},
		"an early one":      {bySecret(t, claims{"nbf": time.Now().Add(time.Hour).Unix()}), "not good yet"},
		"an endless one":    {bySecret(t, claims{"exp": nil}), "exp and aud"},
		"no audience":       {bySecret(t, claims{"aud": nil}), "exp and aud"},
		"another audience":  {bySecret(t, claims{"aud": "shop"}), `aud must be "sametick"`},
		"no account":        {bySecret(t, claims{"sub": nil}), "sub"},
		"a number for room": {bySecret(t, claims{"room": 7}), "wrong type"},
	} {
		_, err := check(c.token)
		wantError(t, what, err, c.says)
	}
	if guest, err := check(""); err != nil || guest.UID != "" {
		t.Errorf("no token gave %+v, %v", guest, err)
	}
}

func TestTheAudienceAndTheIssuerCanBeSet(t *testing.T) {
	check := checker(t, jwt.Options{Secret: secret, Audience: "hill", Issuer: "accounts"})
	if _, err := check(bySecret(t, claims{"aud": "hill", "iss": "accounts"})); err != nil {
		t.Error(err)
	}
	for says, changes := range map[string]claims{
		`aud must be "hill"`: {"iss": "accounts"}, `iss must be "accounts"`: {"aud": "hill", "iss": "x"}, "exp, aud and iss": {"aud": "hill"},
	} {
		_, err := check(bySecret(t, changes))
		wantError(t, fmt.Sprint(changes), err, says)
	}
}

func keyNamed(name string) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed([]byte(fmt.Sprintf("%32s", name)))
}

// issuer publishes one key at a time.
type issuer struct {
	current atomic.Value
	fetches atomic.Int64
}

func (i *issuer) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	i.fetches.Add(1)
	name := i.current.Load().(string)
	public := base64.RawURLEncoding.EncodeToString(keyNamed(name).Public().(ed25519.PublicKey))
	_, _ = fmt.Fprintf(w, `{"keys": [{"kty": "OKP", "crv": "Ed25519", "kid": %q, "x": %q}]}`, name, public)
}

func TestAJWKSFollowsANewKeyAndUnknownOnesCannotFloodItsServer(t *testing.T) {
	backend := &issuer{}
	backend.current.Store("old")
	site := httptest.NewServer(backend)
	defer site.Close()
	check := checker(t, jwt.Options{JWKS: site.URL})
	by := func(name string) error {
		_, err := check(sign(t, jose.SigningMethodEdDSA, keyNamed(name), name, nil))
		return err
	}
	if err := by("old"); err != nil {
		t.Fatal(err)
	}
	_, err := check(sign(t, jose.SigningMethodHS256, []byte(keyNamed("old").Public().(ed25519.PublicKey)), "old", nil))
	wantError(t, "the public key as a secret", err, "not signed by")

	backend.current.Store("new")
	if err := by("new"); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"old", "a", "b", "c"} {
		wantError(t, "the key "+name, by(name), "not signed by")
	}
	if n := backend.fetches.Load(); n != 2 {
		t.Errorf("the keys were fetched %d times, want 2", n)
	}
}

func TestOptionsThatCouldNotWorkAreRefusedAtTheStart(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/empty" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte("{}"))
	}))
	defer site.Close()
	for says, options := range map[string]jwt.Options{
		"one of the two":       {},
		"give one":             {Secret: secret, JWKS: site.URL},
		"has 5 bytes":          {Secret: "short"},
		"could not be fetched": {JWKS: site.URL},
		"holds no key":         {JWKS: site.URL + "/empty"},
	} {
		_, err := jwt.Authenticate(t.Context(), options)
		wantError(t, fmt.Sprint(options), err, says)
	}
	wantError(t, "plain http", jwt.Options{JWKS: "http://accounts.invalid/keys"}.Check(), "loopback only")
}
