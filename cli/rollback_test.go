package cli_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/examples/bolts"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

func TestAGoGameUnderRollbackAdmitsItsOwnClientsAndALoadAndReplays(t *testing.T) {
	t.Parallel()
	options, folder := cli.Options{Games: []cli.Game{{Name: "arena", New: arena.New}}}, t.TempDir()
	server, url := serve(t, options, "serve", "--sync", "rollback", "--record", folder)
	if _, err := client.Connect(context.Background(), client.Options{URLs: []string{url}}); err == nil || !strings.Contains(err.Error(), "Options.NewGame (needs_game)") {
		t.Errorf("a client without the game: %v", err)
	}
	status, answer := request(t, http.MethodPost, url+"/join", `{"protocol":1,"runs":"script"}`)
	if wantParts(t, answer, "needs_game", "Go client"); status != http.StatusBadRequest {
		t.Errorf("the SDK gets the status %d", status)
	}
	// This client has another game than the server.
	session := connect(t, client.Options{URLs: []string{url}, NewGame: func() room.Game { return &astray{Arena: *arena.New().(*arena.Arena)} }})
	load := start(t, options, "load", url, "--json", "--players", "3", "--duration", "1s")
	wantParts(t, load.output(), `"disconnects":0,`)
	if rate, _ := load.event("report")["inputsPerPlayerSecond"].(float64); rate <= 0 {
		t.Errorf("%v inputs a player-second", rate)
	}
	server.until("a mismatch", func() bool { return strings.Contains(server.log.String(), "left the server's") })
	if wantParts(t, server.log.String(), "spin"); session.Sync() != room.Rollback {
		t.Errorf("the session is under %s", session.Sync())
	}
	server.stop()
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(files) == 0 {
		t.Fatal("nothing was recorded")
	}
	// With its rewind history, the arena under authority would have other hashes.
	replay := start(t, options, "replay", files[len(files)-1])
	if out := replay.output(); out == "" {
		t.Error("the replay said nothing")
	}
}

// astray is the arena, but for a field.
type astray struct{ arena.Arena }

func (a *astray) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	a.Arena.OnInput(ctx, p, in)
	ctx.Entities.BodyOf(p).Spin++
}

func TestAScriptsCodeIsServedUnderRollbackAlone(t *testing.T) {
	t.Parallel()
	options, module := cli.Options{Modules: modules.Loader()}, filepath.Join("..", "examples", "bolts", "room.ts")
	grantOf := func(url string) (grant seats.Grant) {
		_, answer := request(t, http.MethodPost, url+"/join", `{"protocol":1,"runs":"script"}`)
		if err := json.Unmarshal([]byte(answer), &grant); err != nil {
			t.Fatal(err)
		}
		return grant
	}
	dev, url := serve(t, options, "dev", module, "--sync", "rollback", "--bots", "2")
	grant := grantOf(url)
	if grant.Sync != room.Rollback || grant.Script == nil {
		t.Fatalf("the grant is %+v", grant)
	}
	path, hash := "/"+grant.Script.URL, grant.Script.Hash
	if status, code := request(t, http.MethodGet, url+path, ""); status != http.StatusOK || fmt.Sprintf("%x", sha256.Sum256([]byte(code))) != hash {
		t.Errorf("the code came with the status %d, and another hash", status)
	}
	if status, _ := request(t, http.MethodGet, url+path, "", "If-None-Match", `"`+hash+`"`); status != http.StatusNotModified {
		t.Errorf("a cached copy gets the status %d", status)
	}
	program, _ := script.Load(bolts.Files, bolts.Module, script.Options{})
	watcher := connect(t, client.Options{URLs: []string{url}, NewGame: program.New, Simulate: client.ConfirmedOnly})
	dev.until("the bots", func() bool { return watcher.Frame() >= 0 && len(watcher.Players()) == 3 })

	_, url = serve(t, options, "serve", module)
	grant = grantOf(url)
	if status, _ := request(t, http.MethodGet, url+path, ""); grant.Sync != room.Authority || grant.Script != nil || status != http.StatusNotFound {
		t.Errorf("under authority the grant is %+v, and the code has the status %d", grant, status)
	}
	start(t, options, "serve", module, "--sync", "lockstep").wantFailure(2, `--sync is "lockstep"`)
}
