package relay_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/relay"
	"github.com/sametick/sametick/server"
)

// nameless is a changed peer's provider, which ignores the name that the server vouches for.
type nameless struct{ relay.Server }

func (n nameless) Join(ctx context.Context, game relay.Game, options relay.JoinOptions) (relay.Grant, error) {
	grant, err := n.Server.Join(ctx, game, options)
	grant.Name = ""
	return grant, err
}

func TestATokensNameTakesThePlaceOfAPlayersOwn(t *testing.T) {
	for serverHosts, changed := range map[bool]string{true: "Cy", false: "own"} {
		r := rigOf(t, server.Options{Authenticate: func(_ *http.Request, token string) (server.Identity, error) {
			return server.Identity{Name: token}, nil
		}})
		own := relay.Options{Name: "own"}
		r.provider.Auth = "Ann"
		ann := r.create(own, relay.LobbyOptions{ServerHosts: serverHosts})
		for _, r.provider.Auth = range []string{"Bob", ""} {
			r.join(own, ann.Lobby().Code)
		}
		r.provider.Auth = "Cy"
		r.check(r.peer(own).Join(t.Context(), nameless{r.provider}, ann.Lobby().Code))
		r.meet(r.peers...)
		for _, p := range r.peers[:3] {
			var names []string
			for _, player := range p.Players() {
				names = append(names, player.Name)
			}
			if want := []string{"Ann", "Bob", "own", changed}; !slices.Equal(names, want) {
				t.Errorf("player %d sees %q, want %q", p.ID(), names, want)
			}
		}
		r.provider.Auth = strings.Repeat("n", 65)
		if err := r.peer(own).Join(t.Context(), r.provider, ann.Lobby().Code); codeOf(err) != "unavailable" || !strings.Contains(r.Log(), "65 bytes") {
			t.Errorf("a name that is too long gives %v", err)
		}
	}
}

func TestASeatResumesThroughAnotherNodeWhenItsAddressHasGone(t *testing.T) {
	t.Parallel()
	shared := &directory.Memory{}
	r := rigOf(t, server.Options{Node: &server.Node{Directory: shared}})
	code := r.create(relay.Options{}, relay.LobbyOptions{ServerHosts: true}).Lobby().Code
	other := servertest.Start(t, server.Options{Lobbies: &server.Lobbies{}, MaxLoad: 1, Node: &server.Node{Directory: shared}})
	r.until("the nodes know each other", func() bool { return r.Stats().Nodes+other.Stats().Nodes == 4 })
	notOurs, front := httptest.NewServer(nil), httptest.NewServer(other)
	defer notOurs.Close()
	provider := relay.Server{URLs: []string{notOurs.URL, front.URL}}
	first, err := provider.Join(t.Context(), park, relay.JoinOptions{Code: code})
	front.Close()
	r.check(err)
	first.Conn.Close()
	again, err := provider.Join(t.Context(), park, relay.JoinOptions{Code: code, Resume: first.Resume})
	r.check(err)
	if again.Conn.Close(); again.ID != first.ID || !strings.Contains(first.Resume, other.URL) {
		t.Errorf("player %d came back as %d, by way of %q", first.ID, again.ID, strings.Fields(first.Resume)[1:])
	}
}

func TestABadAddressOrTransportIsNamed(t *testing.T) {
	r := start(t)
	for says, provider := range map[string]relay.Server{
		`"nowhere" is not a server's address`: {URLs: []string{r.URL, "nowhere"}},
		`unknown transport "tcp"`:             {URLs: []string{r.URL}, Transport: "tcp"},
	} {
		if err := r.peer(relay.Options{}).Create(t.Context(), provider, relay.LobbyOptions{}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the error is %v, want %s", err, says)
		}
	}
}
