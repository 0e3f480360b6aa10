package cli_test

import (
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
)

// secret is in the module's sources, and nowhere else.
const secret = "onlyTheServerKnows"

// tree is files by their paths.
type tree map[string]string

func scripted() cli.Options { return cli.Options{Modules: modules.Loader()} }

func roomSource(hp string) string {
	return `import { defineRoom } from "sametick/module";
import world from "./world.json";
export default defineRoom({
  contract: 1, world, config: { maxPlayers: 4, preset: { name: "firstperson" } },
  onJoin(ctx, player) {
    ctx.entities.spawn({ id: player.id, owner: player.id, data: "` + secret + `", hp: ` + hp + ` });
  },
});
`
}

func smallProject() tree {
	return tree{
		"sametick.json":   "{\n\"module\": \"room.ts\",\n\"page\": \"page/index.html\",\n\"public\": \"public\"\n}\n",
		"room.ts":         roomSource("7"),
		"world.json":      "{\n\"boxes\": []\n}\n",
		"page/index.html": "<!doctype html>\n<script type=\"module\" src=\"main.ts\"></script>\n",
		"page/main.ts":    "import { connect } from \"sametick\";\nconsole.log(\"first page\", connect);\n",
		"public/logo.svg": "<svg/>",
	}
}

func (files tree) with(more tree) tree {
	maps.Copy(files, more)
	return files
}

func (files tree) writeTo(t *testing.T, folder string) string {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func (files tree) embedded(folder string) fs.FS {
	made := fstest.MapFS{}
	for name, text := range files {
		made[path.Join(folder, name)] = &fstest.MapFile{Data: []byte(text)}
	}
	return made
}

func startRun(t *testing.T, options cli.Options, game ...string) *command {
	options.Stdin = strings.NewReader(`{"tick":1,"player":"a","moveX":1}`)
	return start(t, options, append([]string{"run", "--inputs", "-", "--ticks", "3"}, game...)...)
}

func TestAFolderAFileAndAnEmbeddedProjectAreTheSameGame(t *testing.T) {
	folder := smallProject().writeTo(t, filepath.Join(t.TempDir(), "echo"))
	want := startRun(t, scripted(), folder).output()
	wantParts(t, want, `"hp":7`)
	options := scripted()
	options.Games = []cli.Game{
		echoGame(),
		{Name: "small", Files: smallProject().embedded("games/small"), Project: "games/small"},
		{Name: "broken", Files: tree{}.embedded("none"), Project: "none"}, // never named, so never loaded
	}
	for from, games := range map[string][]string{
		".": {"", ".", "room.ts", "./room.ts", "small"}, "..": {"echo", "echo/", "echo/room.ts"}, "page": {"..", "../room.ts"},
	} {
		t.Chdir(filepath.Join(folder, from))
		for _, game := range games {
			if got := startRun(t, options, strings.Fields(game)...).output(); got != want {
				t.Errorf("%q from %s gave %s; want %s", game, from, got, want)
			}
		}
	}
}

func TestWhatIsNoGameIsWrongUsage(t *testing.T) {
	t.Chdir(smallProject().writeTo(t, t.TempDir()))
	for game, want := range map[string]string{
		"ecko": `did you mean "echo"?`, "gone.ts": "gone.ts", "page": "has no sametick.json", "world.json": "is not a module",
	} {
		startRun(t, scripted(), game).wantFailure(2, want)
	}
	startRun(t, cli.Options{}, "room.ts").wantFailure(2, "unknown game")
}

func TestAProjectsMistakeNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"module\": \"room.ts\",\n}":        "sametick.json:3: it must be a JSON object",
		"":                                      "sametick.json:1: it must be a JSON object",
		"[]":                                    "sametick.json:1: it must be a JSON object",
		"{}":                                    "it names no module",
		"{\n\"modul\": \"room.ts\"}":            `sametick.json:2: unknown key "modul"; did you mean "module"?`,
		`{"module": 5}`:                         `"module" must be a path`,
		`{"module": "gone.ts"}`:                 `"module" is "gone.ts"; check the path`,
		`{"module": "room.ts", "page": "page"}`: "it must be an .html file",
		`{"module": "room.ts", "bot": "world.json"}`:   "it must be a .ts or .js file",
		`{"module": "room.ts", "public": ".."}`:        "inside the project's folder",
		`{"module": "room.ts", "public": ["/public"]}`: "a path from the project's folder",
	} {
		startRun(t, scripted(), smallProject().with(tree{"sametick.json": text}).writeTo(t, t.TempDir())).wantFailure(1, want)
	}
}

func TestFilesAsOtherEditorsSaveThemGiveTheSameGameAndPage(t *testing.T) {
	play := func(folder string) (ticks, script string) {
		_, url := serve(t, scripted(), "serve", folder)
		_, script = request(t, http.MethodGet, url+"/main.js", "")
		_, logo := request(t, http.MethodGet, url+"/logo.svg", "")
		wantParts(t, logo, "<svg/>")
		return startRun(t, scripted(), folder).output(), script
	}
	wantTicks, wantScript := play(smallProject().writeTo(t, t.TempDir()))
	wantParts(t, wantScript, "first page")
	for name, respell := range map[string]func(string) string{
		"BOM":         func(text string) string { return "\ufeff" + text },
		"CRLF":        strings.NewReplacer("\n", "\r\n").Replace,
		"blank lines": func(text string) string { return "\n\n" + strings.ReplaceAll(text, "\n", "\n \n\n") },
		"names":       strings.NewReplacer("room.ts", "ma salle é.ts", "world.json", "mön de.json", "page/", "la pagé/", "main.ts", "./ç a/../main.ts").Replace,
	} {
		files := tree{}
		for file, text := range smallProject() {
			if name == "names" {
				file = respell(file)
			}
			files[file] = respell(text)
		}
		if ticks, script := play(files.writeTo(t, filepath.Join(t.TempDir(), "Mes jeux #1, 100% été"))); ticks != wantTicks || script != wantScript {
			t.Errorf("%s: the ticks are %s, and the script has %d bytes for %d", name, ticks, len(script), len(wantScript))
		}
	}
	broken := "\ufeff" + strings.ReplaceAll("\n"+roomSource("7 +"), "\n", "\r\n")
	startRun(t, scripted(), smallProject().with(tree{"room.ts": broken}).writeTo(t, filepath.Join(t.TempDir(), "é é"))).wantFailure(1, "é é/room.ts:7:")
}
