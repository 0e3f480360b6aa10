package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/relay"
)

var sledding = relay.Game{Name: "sled", Map: "hill", Layout: relay.Layout{Bodies: 1}}

func relayProject(bot func(int) cli.RelayBot) cli.Options {
	return cli.Options{Games: []cli.Game{{Name: "sled", Project: "sled", RelayBot: bot, Files: fstest.MapFS{
		"sled/sametick.json":   {Data: []byte(`{"page": "page/index.html", "public": "art"}`)},
		"sled/page/index.html": {Data: []byte(`<h1>Sled</h1><script type="module" src="main.ts"></script>`)},
		"sled/page/main.ts":    {Data: []byte(`console.log("sled" as string);`)},
		"sled/page/notes.txt":  {Data: []byte("private")},
		"sled/art/hill.txt":    {Data: []byte("steep")},
	}}}}
}

func sledder(t *testing.T, game relay.Game) *relay.Peer {
	t.Helper()
	peer, err := relay.New(relay.Options{Game: game, ForwardOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(peer.Leave)
	return peer
}

// drawnAt is the x of each member whom a peer draws, by name.
func drawnAt(peer *relay.Peer) map[string]float64 {
	drawn := map[string]float64{}
	for _, m := range peer.Players() {
		if state := new(relay.State); peer.Sample(m.ID, state) {
			drawn[m.Name] = state.Root.Position[0]
		}
	}
	return drawn
}

func TestARelayProjectIsServedWithLobbiesAndBuilt(t *testing.T) {
	t.Parallel()
	c, url := serve(t, relayProject(nil), "serve")
	for path, want := range map[string]int{"/": 200, "/hill.txt": 200, "/notes.txt": 404, "/sametick.json": 404} {
		if status, _ := request(t, http.MethodGet, url+path, ""); status != want {
			t.Errorf("%s gives %d, want %d", path, status, want)
		}
	}
	if err := sledder(t, sledding).Create(t.Context(), relay.Server{URLs: []string{url}}, relay.LobbyOptions{}); err != nil {
		t.Error(err)
	}
	_, answer := request(t, http.MethodPost, url+"/join", `{"protocol":1}`)
	if wantParts(t, answer, "no rooms"); c.stop() != 0 || c.event("stopped")["players"] != 1.0 {
		t.Errorf("it stopped with %s", &c.out)
	}
	out := t.TempDir()
	built := start(t, relayProject(nil), "build", "--out", out, "--server", url)
	if built.wait() != 0 {
		t.Fatal(built.log.String())
	}
	if text, err := os.ReadFile(filepath.Join(out, "hill.txt")); string(text) != "steep" {
		t.Errorf("the public file is %q: %v", text, err)
	}
}

func TestCommandsAndFlagsOfRoomsRefuseARelayProject(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{
		{"run", "--ticks", "1", "--inputs", "-"}, {"validate"}, {"serve", "--addr", "127.0.0.1:0", "--sync", "rollback"},
		{"dev", "--addr", "127.0.0.1:0", "--options", "{}"}, {"dev", "--addr", "127.0.0.1:0", "--bots", "33"},
	} {
		start(t, relayProject(nil), args...).wantFailure(2, "a relay game")
	}
}

func TestServeHasLobbiesForTheNamespacesOfItsFlag(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		args   []string
		served bool
	}{{nil, false}, {[]string{"--lobbies", "any"}, true}, {[]string{"--lobbies", "ski"}, false}, {[]string{"echo", "--lobbies", "ski,sled"}, true}} {
		_, url := serve(t, cli.Options{}, append([]string{"serve"}, c.args...)...)
		if _, err := (relay.Server{URLs: []string{url}}).List(t.Context(), sledding, relay.ListOptions{}); (err == nil) != c.served {
			t.Errorf("with %v the list gives %v", c.args, err)
		}
	}
}

func TestDevsOwnRelayBotsOpenALobby(t *testing.T) {
	t.Parallel()
	c, url := serve(t, relayProject(func(n int) cli.RelayBot {
		state := sledding.Layout.NewState()
		state.Root.Position[0] = float64(10 + n)
		return cli.RelayBot{Options: relay.Options{Game: sledding}, Step: func(peer *relay.Peer, _ float64) error { return peer.Publish(state) }}
	}), "dev", "--bots", "2")
	var page relay.LobbyPage
	c.until("two bots are in one lobby", func() bool {
		page, _ = relay.Server{URLs: []string{url}}.List(t.Context(), sledding, relay.ListOptions{})
		return len(page.Lobbies) == 1 && page.Lobbies[0].Players == 2 && page.Lobbies[0].ServerHosts
	})
	peer := sledder(t, sledding)
	if err := peer.Join(t.Context(), relay.Server{URLs: []string{url}}, page.Lobbies[0].Code); err != nil {
		t.Fatal(err)
	}
	c.until("the bots are drawn", func() bool { return drawnAt(peer)["Bot 1"] == 10 && drawnAt(peer)["Bot 2"] == 11 })
}

func TestDevsEchoesFollowAPlayerIntoALobbyAndOut(t *testing.T) {
	t.Parallel()
	c, url := serve(t, relayProject(nil), "dev")
	peer, state := sledder(t, sledding), sledding.Layout.NewState()
	if err := peer.Create(t.Context(), relay.Server{URLs: []string{url}}, relay.LobbyOptions{MaxPlayers: 4, ServerHosts: true}); err != nil {
		t.Fatal(err)
	}
	for _, x := range []float64{100, -20} {
		state.Root.Position[0] = x
		c.until("half of the seats repeat the player", func() bool {
			drawn := drawnAt(peer)
			return peer.Publish(state) == nil && len(drawn) == 2 && drawn["Bot 1"] == x+3 && drawn["Bot 2"] == x+6
		})
	}
	peer.Leave()
	c.until("the lobby ends", func() bool {
		page, err := relay.Server{URLs: []string{url}}.List(t.Context(), sledding, relay.ListOptions{})
		return err == nil && len(page.Lobbies) == 0
	})
}
