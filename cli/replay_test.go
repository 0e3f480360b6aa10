package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

const recordedToken = "a-token-that-must-stay-out"

// recordMatch serves a game until a player has moved in it for over a second, and returns the file.
func recordMatch(t *testing.T, options cli.Options, game string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "new földer")
	c, url := serve(t, options, "serve", game, "--record", dir)
	session := connect(t, client.Options{URLs: []string{url}, Name: "Ada", Auth: recordedToken})
	session.Input.MoveX = 1
	c.until("40 inputs", func() bool { session.Frame(); return session.Telemetry().InputsApplied > 40 })
	c.stop()
	files, err := os.ReadDir(dir)
	if err != nil || len(files) != 1 {
		t.Fatalf("the folder holds %v, %v\n%s", files, err, &c.log)
	}
	path := filepath.Join(dir, files[0].Name())
	if file, _ := os.ReadFile(path); !bytes.Contains(file, []byte(session.Room().ID)) {
		t.Errorf("the file does not name its room")
	}
	return path
}

func wantReplay(t *testing.T, options cli.Options, status int, args []string, parts ...string) {
	t.Helper()
	c := start(t, options, append([]string{"replay"}, args...)...)
	if got := c.wait(); got != status {
		t.Errorf("replay %q ended with %d, want %d\n%s%s", args, got, status, &c.out, &c.log)
	}
	wantParts(t, c.out.String()+c.log.String(), parts...)
}

// reporter tells all that it knows of a player who leaves. With slip set it is another game from tick 10.
type reporter struct {
	echo
	Slip bool `json:"-"`
}

func (g *reporter) Step(ctx *room.Ctx) {
	if g.Slip && ctx.Tick == 10 {
		ctx.Random()
	}
}

func (*reporter) OnClose(ctx *room.Ctx) {
	ctx.Report("result", 1)
	for _, p := range ctx.Players {
		ctx.Log(fmt.Sprintf("%+v", *p))
	}
}

func TestAServedMatchReplays(t *testing.T) {
	t.Parallel()
	var reports atomic.Int32
	offering := func(slip bool) cli.Options {
		game := echoGame()
		game.New = func() room.Game { return &reporter{Slip: slip} }
		other := game
		other.Name = "other"
		return cli.Options{
			Games:        []cli.Game{game, other},
			OnReport:     func(context.Context, server.Report) error { reports.Add(1); return nil },
			Authenticate: func(*http.Request, string) (server.Identity, error) { return server.Identity{UID: "u7"}, nil },
		}
	}
	options := offering(false)
	path := recordMatch(t, options, "echo")
	c := start(t, options, "replay", path, "--json")
	line := c.event("report")
	if c.wait() != 0 || line["ok"] != true || line["cut"] != false || line["ticks"].(float64) < 40 || line["hashes"].(float64) < 3 || reports.Load() != 1 {
		t.Errorf("got %v, and %d reports in all\n%s", line, reports.Load(), &c.log)
	}
	if log := c.log.String(); !strings.Contains(log, "UID:u7") || strings.Contains(log, recordedToken) {
		t.Errorf("the replayed player is %s", log)
	}

	file, _ := os.ReadFile(path)
	wantReplay(t, offering(true), 1, []string{path}, "tick 30 differs, and tick 0 was the last to agree", "[hash-mismatch]")
	wantReplay(t, options, 1, []string{path, "--game", "other", "--json"}, `"ok":false`, `"code":"game-mismatch"`)
	wantReplay(t, options, 0, []string{writeFile(t, "cut", string(file[:len(file)-20]))}, "is cut off after tick")
	file[len(file)-20]++
	wantReplay(t, options, 1, []string{writeFile(t, "damaged", string(file))}, "the block at byte", "[damaged]")
	wantReplay(t, cli.Options{Games: options.Games[1:]}, 2, []string{path}, `"echo"`, "--game")

	watcher, url := serve(t, options, "replay", path, "--watch")
	for want, args := range map[int][]string{204: {`{"tick": 5}`}, 400: {`{"tick": -1}`}, 403: {`{"tick": 5}`, "Origin", "https://example.com"}} {
		if got, answer := request(t, "POST", url+"/replay/position", args[0], args[1:]...); got != want {
			t.Errorf("%q gave %d %s, want %d", args, got, answer, want)
		}
	}
	if status := watcher.stop(); status != 0 {
		t.Errorf("it ended with %d\n%s", status, &watcher.log)
	}
}

func TestAScriptIsKnownByItsHash(t *testing.T) {
	t.Parallel()
	const source = `import { defineRoom } from "sametick/module";
export default defineRoom({ contract: 1, config: {}, onInput(ctx, id, input) { ctx.state.x = (ctx.state.x ?? 0) + input.moveX * Math.random(); } });`
	options := cli.Options{Modules: modules.Loader()}
	path := recordMatch(t, options, writeFile(t, "walk.ts", source))
	wantReplay(t, options, 0, []string{path, "--game", writeFile(t, "walk.ts", source)}, "Replayed")
	wantReplay(t, options, 1, []string{path, "--game", writeFile(t, "walk.ts", strings.Replace(source, "+", "-", 1))}, "[game-mismatch]", "[hash-mismatch]")
	wantReplay(t, options, 2, []string{path, "--watch", "--game", writeFile(t, "walk.ts", source)}, "has no page")
}

func TestWhatCannotBeRecordedOrReplayedIsRefused(t *testing.T) {
	text := writeFile(t, "notes.txt", "some notes")
	start(t, cli.Options{}, "serve", "--addr", "127.0.0.1:0", "--record", text).wantFailure(1, "cannot record in", "notes.txt")
	start(t, cli.Options{}, "replay", text).wantFailure(1, "notes.txt: it is not a recording")
	start(t, cli.Options{}, "replay", writeFile(t, "empty", "")).wantFailure(1, "ends too soon")
	start(t, cli.Options{}, "replay", text+"x").wantFailure(1, "notes.txtx")
}
