package cli_test

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
)

func TestServeGivesAMinifiedPageAndNoControls(t *testing.T) {
	_, url := serve(t, cli.Options{}, "serve")
	if _, html := request(t, http.MethodGet, url, ""); html != `<script type="module" src="main.js"></script>` {
		t.Errorf("the page is %s", html)
	}
	if status, script := request(t, http.MethodGet, url+"/main.js", ""); status != http.StatusOK || strings.Contains(script, "aLongName") {
		t.Errorf("the script gave %d: %.200s", status, script)
	}
	for _, path := range []string{"/main.ts", "/dev/network", "/dev/overlay.js"} {
		if status, _ := request(t, http.MethodGet, url+path, ""); status != http.StatusNotFound {
			t.Errorf("%s gave %d; want 404", path, status)
		}
	}
}

func TestServeDoesNotStartWithABrokenPage(t *testing.T) {
	game := echoGame()
	game.Files.(fstest.MapFS)["page/main.ts"].Data = []byte("\nlet = = 1")
	start(t, cli.Options{Games: []cli.Game{game}}, "serve", "--addr", "127.0.0.1:0").wantFailure(1, "page/main.ts:2:")
}

func TestStoppingTellsPlayersAndCountsThemFirst(t *testing.T) {
	c, url := serve(t, cli.Options{}, "serve")
	var players []*client.Session
	for _, transport := range []client.Transport{client.UDP, client.WebSocket} {
		players = append(players, connect(t, client.Options{URLs: []string{url}, Transport: transport}))
	}
	if status := c.stop(); status != 0 {
		t.Errorf("the status is %d: %s", status, &c.log)
	}
	wantParts(t, c.out.String(), `{"event":"stopped","tickLateP99Ms":`, `"rooms":1,"players":2,"badPackets":0}`)
	for _, player := range players {
		c.until("the player to hear", func() bool { return player.Status() == client.Closed })
		wantParts(t, player.Err().Error(), "the server closed the room")
	}
}

func TestABusyPortIsNamed(t *testing.T) {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer udp.Close()
	for _, addr := range []string{tcp.Addr().String(), udp.LocalAddr().String()} {
		start(t, cli.Options{}, "dev", "--addr", addr).wantFailure(1, "cannot listen on "+addr, "--addr")
	}
}

func TestVariablesStandInForFlags(t *testing.T) {
	t.Setenv("SAMETICK_ADDR", "127.0.0.1:0")
	t.Setenv("SAMETICK_JSON", "true")
	t.Setenv("SAMETICK_MAX_ROOMS", "1")
	t.Setenv("SAMETICK_ORIGINS", "https://a.example, https://b.example/")
	url := start(t, cli.Options{}, "serve").event("listening")["url"].(string)
	for origin, want := range map[string]bool{"https://b.example": false, "https://c.example": true} {
		if status, _ := request(t, http.MethodPost, url+"/join", "{}", "Origin", origin); (status == http.StatusForbidden) != want {
			t.Errorf("a join from %s gave %d", origin, status)
		}
	}
	connect(t, client.Options{URLs: []string{url}, Key: "first"})
	_, err := client.Connect(t.Context(), client.Options{URLs: []string{url}, Key: "second"})
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Code != "unavailable" {
		t.Errorf("a second room gave %v", err)
	}
}

func TestAPlayersTextStaysOnItsOwnLogLine(t *testing.T) {
	c := run(t, `{"tick":1,"player":"a\nlevel=ERROR \u001b[2J"}`)
	c.output()
	if log := c.log.String(); strings.Count(log, "\n") != 1 || !strings.Contains(log, `a\nlevel=ERROR \x1b[2J`) {
		t.Errorf("the log is %q", log)
	}
}

// stuck is a game whose step waits for something.
type stuck struct {
	Wait func() `json:"-"`
}

func (*stuck) Config() room.Config { return room.Config{} }

func (s *stuck) OnCommand(*room.Ctx, *room.Player, string, room.Data) { s.Wait() }

func TestAHungStepIsLogged(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	defer close(release)
	game := cli.Game{Name: "stuck", New: func() room.Game { return &stuck{func() { <-release }} }}
	c, url := serve(t, cli.Options{Games: []cli.Game{game}}, "serve")
	if err := connect(t, client.Options{URLs: []string{url}}).Send("hang", nil); err != nil {
		t.Fatal(err)
	}
	c.until("the log", func() bool { return strings.Contains(c.log.String(), `"hung":1`) })
}

// certificate returns the files of httptest's, which is good for 127.0.0.1.
func certificate(t *testing.T) (cert, key string) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	secret, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))),
		writeFile(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})))
}

func TestSwappedCertificateFilesAreNamed(t *testing.T) {
	cert, key := certificate(t)
	start(t, cli.Options{}, "serve", "--addr", "127.0.0.1:0", "--tls-cert", key, "--tls-key", cert).wantFailure(1, "--tls-cert", "key.pem")
}
