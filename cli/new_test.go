package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
)

func withTemplates() cli.Options {
	files := tree{
		"kit/used.ts": `export * from "./deeper.ts";`, "kit/deeper.ts": `export const word = "from the kit";`, "kit/unused.ts": "",
		"small/small.go": "package small", "echo/echo.go": "package echo",
	}
	for name, text := range smallProject().with(tree{"page/main.ts": `import { word } from "../../kit/used.ts"; console.log(word);`}) {
		files["small/"+name] = text
	}
	options, echo := scripted(), echoGame()
	echo.Files = files.embedded(".")
	options.Template, options.Games = "small", []cli.Game{echo, {Name: "small", Files: echo.Files, Project: "small"}}
	return options
}

func TestANewProjectHasTheSharedFilesThatItImports(t *testing.T) {
	folder := t.TempDir()
	start(t, withTemplates(), "new", folder).output()
	for name, want := range map[string]bool{"kit/deeper.ts": true, "kit/unused.ts": false, "small.go": false, "README.md": true, ".gitignore": true} {
		if _, err := os.Stat(filepath.Join(folder, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
	start(t, scripted(), "build", folder, "--out", t.TempDir()).output()
}

func TestANewRelayProjectIsToldOfNoRules(t *testing.T) {
	options, folder := scripted(), t.TempDir()
	files := tree{"free/sametick.json": `{"page": "index.html"}`, "free/index.html": `<script type="module" src="main.ts"></script>`,
		"free/main.ts": `import { listLobbies } from "sametick/relay"; listLobbies({});`}
	options.Template, options.Games = "free", []cli.Game{{Name: "free", Files: files.embedded("."), Project: "free"}}
	start(t, options, "new", folder).output()
	readme, _ := os.ReadFile(filepath.Join(folder, "README.md"))
	if _, err := os.Stat(filepath.Join(folder, "game.test.ts")); err == nil || !strings.Contains(string(readme), "relay game") {
		t.Errorf("it has tests of a module, or its README is\n%s", readme)
	}
}

func TestNewWritesNothingWhenItRefuses(t *testing.T) {
	mine := writeFile(t, "room.ts", "mine")
	folder := filepath.Dir(mine)
	start(t, withTemplates(), "new", folder).wantFailure(1, "exists and is not empty")
	start(t, withTemplates(), "new", mine).wantFailure(1, "cannot be a project's folder")
	start(t, withTemplates(), "new", folder+"/a", "--template", "smal").wantFailure(2, `did you mean "small"?`)
	start(t, withTemplates(), "new", folder+"/a", "--template", "echo", "--engine", folder).wantFailure(1, "is not a clone of Sametick")
	start(t, withTemplates(), "new", folder+"/a", "--template", "small", "--engine", folder).wantFailure(2, "--engine is for a Go example")
	start(t, cli.Options{}, "new", folder+"/a").wantFailure(2)
	entries, _ := os.ReadDir(folder)
	if text, _ := os.ReadFile(mine); len(entries) != 1 || string(text) != "mine" {
		t.Errorf("the folder has %v, and the file %q", entries, text)
	}
}
