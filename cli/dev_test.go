package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
)

func TestDevPutsTheOverlayBeforeThePagesScripts(t *testing.T) {
	_, url := serve(t, twoGames(), "dev", "--bots", "0")
	_, html := request(t, http.MethodGet, url, "")
	if !regexp.MustCompile(`<script type="module" src="/dev/overlay.js\?version=\w+"></script>\n<script type="module" src="main.js">`).MatchString(html) {
		t.Errorf("the page is %s", html)
	}
	_, overlay := request(t, http.MethodGet, url+"/dev/overlay.js", "")
	wantParts(t, overlay, "/dev/network")
	_, script := request(t, http.MethodGet, url+"/main.js", "")
	wantParts(t, script, "aLongName")
}

func TestDevShowsABrokenPagesErrorAndThenItsFix(t *testing.T) {
	game := echoGame()
	path := writeFile(t, "index.html", `<script type="module" src="gone.ts"></script>`)
	game.Files, game.Page = os.DirFS(filepath.Dir(path)), "index.html"
	_, url := serve(t, cli.Options{Games: []cli.Game{game}}, "dev", "--bots", "0")
	_, answer := request(t, http.MethodGet, url, "")
	wantParts(t, answer, "index.html:1: gone.ts")
	if err := os.WriteFile(path, []byte("mended"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, answer = request(t, http.MethodGet, url, "")
	wantParts(t, answer, "mended")
}

func TestBotsLeaveSeatsForPeopleAndComeBackAfterTheirRoomEnds(t *testing.T) {
	t.Parallel()
	const botsButton = 64
	game := echoGame()
	game.Bot = func() client.Bot { return func(s *client.Session, _ func() float64) { s.Input.Buttons = botsButton } }
	c, url := serve(t, cli.Options{Games: []cli.Game{game}}, "dev")
	for range 2 {
		person, pressed := connect(t, client.Options{URLs: []string{url}}), false
		person.On("input", func(e client.Event) {
			text, _ := e.Data.MarshalJSON()
			pressed = pressed || strings.HasSuffix(string(text), ",64]")
		})
		c.until("the game's bot to play", func() bool { person.Frame(); return pressed })
		players := person.Players()
		if len(players) != 2 || !slices.ContainsFunc(players, func(p client.Player) bool { return p.Name == "Bot 1" }) {
			t.Fatalf("the room has %v; want one bot and one person", players)
		}
		if err := person.Send("close", nil); err != nil {
			t.Fatal(err)
		}
		c.until("the room to close", func() bool { person.Frame(); return person.Status() == client.Closed })
	}
}

func TestTheNetworkChangesByTheKeysGivenAndPlayersFeelIt(t *testing.T) {
	t.Parallel()
	c, url := serve(t, cli.Options{}, "dev", "--bots", "0", "--jitter", "1.5", "--bandwidth", "900000")
	player := connect(t, client.Options{URLs: []string{url}})
	const want = `{"latency":200,"jitter":1.5,"loss":0,"duplicate":3,"reorder":0,"bandwidth":900000}`
	if _, got := request(t, http.MethodPost, url+"/dev/network", `{"latency":200,"duplicate":3}`, "Origin", url); got != want {
		t.Errorf("POST answered %s; want %s", got, want)
	}
	if _, got := request(t, http.MethodGet, url+"/dev/network", ""); got != want {
		t.Errorf("GET answered %s; want %s", got, want)
	}
	c.until("a longer round trip", func() bool { player.Frame(); return player.Telemetry().RoundTrip > 350*time.Millisecond })
}

func TestARefusedNetworkChangeChangesNothing(t *testing.T) {
	t.Parallel()
	_, url := serve(t, cli.Options{}, "dev", "--bots", "0")
	control, port := url+"/dev/network", url[strings.LastIndex(url, ":"):]
	_, before := request(t, http.MethodGet, control, "", "Host", "localhost"+port)
	for body, want := range map[string]string{
		`{"latency":5,"loss":101}`: "loss is 101; it must be from 0 to 100",
		`{"latency":1e300}`:        "it must be from 0 to 1000 ms",
		`{"bandwidth":-1}`:         "bandwidth is -1",
		`{"latency":"5"}`:          "must be a finite number",
		`{"latncy":5}`:             `did you mean "latency"?`,
		``:                         "not a JSON object",
		strings.Repeat(" ", 5000):  "up to 4096 bytes",
	} {
		if status, answer := request(t, http.MethodPost, control, body); status != http.StatusBadRequest || !strings.Contains(answer, want) {
			t.Errorf("%.40q gave %d %s; want 400 and %q", body, status, answer, want)
		}
	}
	for _, headers := range [][]string{
		{"Origin", "http://example.com"},
		{"Origin", "http://127.0.0.1:1"},
		{"Origin", "null"},
		{"Host", "example.com" + port},
		{"Host", "localhost.example.com" + port, "Origin", "http://localhost.example.com" + port},
	} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if status, _ := request(t, method, control, `{"loss":9}`, headers...); status != http.StatusForbidden {
				t.Errorf("%s with %v gave %d; want 403", method, headers, status)
			}
		}
	}
	if _, after := request(t, http.MethodGet, control, ""); after != before {
		t.Errorf("the network went from %s to %s", before, after)
	}
}
