package cli_test

import (
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/lobby"
	"github.com/sametick/sametick/lobby/redis"
)

func TestServeOffersSeveralGames(t *testing.T) {
	t.Parallel()
	other := echoGame()
	other.Name = "other"
	options := cli.Options{Games: []cli.Game{echoGame(), other}}
	_, url := serve(t, options, "serve", "other", "echo")
	for asked, want := range map[string]string{"": "other", "echo": "echo"} {
		room := connect(t, client.Options{URLs: []string{url}, Game: asked}).Room()
		page, err := client.ListRooms(t.Context(), client.ListOptions{URLs: []string{url}, Game: want})
		if err != nil || len(page.Rooms) != 1 || page.Rooms[0].ID != room.ID {
			t.Errorf("%s has %+v, %v; want %v", want, page, err, room)
		}
	}
	start(t, options, "serve", "echo", "echo").wantFailure(2, "two games are called echo")
}

func TestEachOfSeveralGamesHasAPageThatAsksForIt(t *testing.T) {
	t.Parallel()
	second, pageless := echoGame(), cli.Game{Name: "pageless", New: echoGame().New}
	second.Name = "duel {2} (new)"
	_, url := serve(t, cli.Options{Games: []cli.Game{echoGame(), second, pageless}}, "serve", "echo", second.Name, "pageless")
	const folder = "/games/duel%20%7B2%7D%20(new)"
	for path, asksForIt := range map[string]bool{"": false, "/games/echo": false, folder: true} {
		status, html := request(t, http.MethodGet, url+path, "")
		_, script := request(t, http.MethodGet, url+path+"/main.js", "")
		if status != 200 || !strings.Contains(html, `src="main.js"`) || !strings.Contains(script, "console.log") || strings.Contains(script, second.Name) != asksForIt {
			t.Errorf("%s gave %d %.100q, with the script %.100q", path, status, html, script)
		}
	}
	for _, path := range []string{"/games/pageless/", "/games/none/", folder + "/main.ts"} {
		if status, _ := request(t, http.MethodGet, url+path, ""); status != 404 {
			t.Errorf("%s gave %d", path, status)
		}
	}
}

func TestTheFlagsOfANodeAreChecked(t *testing.T) {
	t.Parallel()
	inMemory := cli.Options{OpenRedis: func(string) (lobby.Directory, error) { return lobby.NewMemory(), nil }}
	for flags, says := range map[string]string{
		"--node-url http://a.example":      "give --redis too",
		"--redis r --node-url a.example":   "must look like https://",
		"--redis r --addr :0":              "needs --node-url",
		"--drain -1s":                      "0s or more",
		"--max-load 75":                    "at most 1",
		"--redis r --node-url http://a/?b": "must look like https://",
	} {
		start(t, inMemory, strings.Fields("serve "+flags)...).wantFailure(2, says)
	}
	start(t, cli.Options{}, "serve", "--redis", "r").wantFailure(2, "cli.Options.OpenRedis")

	mute, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer mute.Close()
	go func() {
		for conn, err := mute.Accept(); err == nil; conn, err = mute.Accept() {
			conn.Close()
		}
	}()
	start(t, cli.Options{OpenRedis: redis.Open}, "serve", "--addr", "127.0.0.1:0", "--redis", "redis://"+mute.Addr().String()).wantFailure(1, "directory is out of reach")
}
