package cli_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/server"
)

const tokenSecret = "0123456789abcdef0123456789abcdef"

func tokenOf(t *testing.T, name, room string, life time.Duration) string {
	t.Helper()
	claims := jwt.MapClaims{"sub": "account of " + name, "name": name, "room": room, "aud": "sametick", "exp": time.Now().Add(life).Unix()}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(tokenSecret))
	if err != nil {
		t.Fatal(err)
	}
	return token
}

func TestServeWithTokensAdmitsGuestsOnlyWhenToldTo(t *testing.T) {
	t.Setenv("SAMETICK_JWT_SECRET", tokenSecret)
	c, url := serve(t, racing(), "serve")
	good, old := tokenOf(t, "Ann", "final", time.Hour), tokenOf(t, "Ann", "final", -time.Hour)
	ann := connect(t, client.Options{URLs: []string{url}, Auth: good})
	if p := ann.Players()[0]; p.Name != "Ann" || p.Guest {
		t.Errorf("she is %+v", p)
	}
	for token, says := range map[string]string{"": "admits no guests", old: "expired", tokenOf(t, "Bob", "", time.Hour): "only those whom the backend sent"} {
		if _, err := client.Connect(t.Context(), client.Options{URLs: []string{url}, Auth: token, Room: ann.Room().Code}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if bob := connect(t, client.Options{URLs: []string{url}, Auth: tokenOf(t, "Bob", "heat", time.Hour), Room: ann.Room().Code}); bob.Room() == ann.Room() {
		t.Error("a token for another room reached hers")
	}
	c.stop()
	for _, secret := range []string{tokenSecret, good, old} {
		if strings.Contains(c.log.String(), secret) {
			t.Errorf("the log holds %s", secret)
		}
	}

	_, url = serve(t, racing(), "serve", "--guests")
	if p := connect(t, client.Options{URLs: []string{url}}).Players()[0]; !p.Guest {
		t.Errorf("the guest is %+v", p)
	}
}

func TestBadSignInFlagsAreWrongUsage(t *testing.T) {
	own := racing()
	own.Authenticate = func(*http.Request, string) (server.Identity, error) { return server.Identity{}, nil }
	for args, says := range map[string]string{
		"--jwt-secret short":            "32 or more",
		"--jwks keys.json":              "must look like",
		"--jwt-issuer me":               "give --jwt-secret or --jwks too",
		"--jwt-secret " + tokenSecret:   "signs players in itself",
		"--jwt-secret a --jwks https:b": "one of the two",
	} {
		start(t, own, strings.Fields("serve --addr 127.0.0.1:0 "+args)...).wantFailure(2, says)
	}
}
