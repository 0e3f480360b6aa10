package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
	"github.com/sametick/sametick/client"
)

func TestLoadOutlivesABotThatPanics(t *testing.T) {
	t.Parallel()
	game := echoGame()
	game.Bot = func() client.Bot { return func(*client.Session, func() float64) { panic("a slip") } }
	_, url := serve(t, cli.Options{}, "serve")
	load := start(t, cli.Options{Games: []cli.Game{game}}, "load", url, "--json", "--bot", "--players", "3", "--duration", "300ms")
	wantParts(t, load.output(), `"players":3,`, `"disconnects":0,`)
	if log := load.log.String(); strings.Count(log, "a slip") != 1 || !strings.Contains(log, "crowd_test.go") {
		t.Errorf("the log should have the panic once, with its stack:\n%s", log)
	}
}

func TestLoadPlaysAProjectsBot(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for name, text := range map[string]string{
		"sametick.json": `{"module": "room.ts", "bot": "bot.ts"}`,
		"room.ts":       `export default { contract: 1, onInput(ctx, id, input) { if (input.buttons === 5) ctx.log("pressed by " + id) } }`,
		"bot.ts":        `export function bot(session) { session.input.buttons = 5 }`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options := cli.Options{Modules: modules.Loader()}
	server, url := serve(t, options, "serve", folder)
	start(t, options, "load", url, "--game", folder, "--bot", "--players", "2", "--duration", "1h")
	server.until("a bot's button", func() bool { return strings.Contains(server.log.String(), "pressed by") })
}
