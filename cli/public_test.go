//go:build unix

package cli_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// exposedProject has a JavaScript module, and copies of it, wherever a careless server would find them.
func exposedProject(t *testing.T, module, public string) (folder string) {
	source := fmt.Sprintf(`import { word } from "./part.js"; import list from "./list.json"; export default { contract: 1, init(ctx) { ctx.log(word, list, %q); } };`, secret)
	beside := func(name string) string { return filepath.Join(filepath.Dir(module), name) }
	folder = smallProject().with(tree{
		"sametick.json": fmt.Sprintf(`{"module": %q, "page": "page/index.html", "bot": "public/bot.js", "public": %s}`, module, public),
		module:          source, module + ".map": source, module + "~": source, module + ".bak": source, beside(".room.js.swp"): source,
		beside("part.js"): `export const word = "` + secret + `";`, beside("list.json"): `["` + secret + `"]`,
		"public/bot.js": `export { bot } from "./plan.js";`, "public/plan.js": `export function bot() { return "` + secret + `"; }`,
		"public/.env": secret, "public/rules.ts": secret, "public/node_modules/a/index.js": secret, "../outside.txt": secret,
	}).writeTo(t, filepath.Join(t.TempDir(), "game"))
	in := func(name string) string { return filepath.Join(folder, name) }
	if err := errors.Join(
		os.Symlink(in(module), in("public/soft.txt")), os.Link(in(module), in("public/hard.txt")),
		os.Symlink("../..", in("public/up")), os.Symlink("../../outside.txt", in("public/out.txt")),
	); err != nil {
		t.Fatal(err)
	}
	return folder
}

// rawGet sends a path as it is spelled, which a client would tidy.
func rawGet(t *testing.T, url, path string) (status int, body string) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_, _ = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", path)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func filesIn(t *testing.T, folder string) (names []string) {
	t.Helper()
	if err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return names
}

func TestNoRequestReturnsAModulesSourceOrAFileOutsidePublic(t *testing.T) {
	for _, layout := range []struct{ module, public, logo string }{
		{"room.js", `"public"`, "logo.svg"},
		{"page/room.js", `"public"`, "logo.svg"},
		{"public/room.js", `"public"`, "logo.svg"},
		{"public/room.js", `["public", "public/room.js", "public/soft.txt", "public/up"]`, "public/logo.svg"},
		{"room.js", `"."`, "public/logo.svg"},
	} {
		t.Run(layout.module+" "+layout.public, func(t *testing.T) {
			folder := exposedProject(t, layout.module, layout.public)
			if layout.public != `"."` {
				tree{"notes.txt": secret, "page/notes.txt": secret}.writeTo(t, folder)
			}
			c, url := serve(t, scripted(), "serve", folder)
			wantParts(t, c.log.String(), "is not served", "soft.txt", "hard.txt")
			if _, logo := rawGet(t, url, "/"+layout.logo); logo != "<svg/>" {
				t.Fatalf("the public file reads %q", logo)
			}
			for _, file := range append(filesIn(t, folder), "outside.txt", "up/outside.txt", "public/up/outside.txt", "main.js", "main.js.map", "") {
				base := filepath.Base(file)
				for _, path := range []string{
					file, base, strings.ToUpper(base), base + "/", base + "%00", base + "::$DATA", base + "?raw", "/" + file, "./" + file, "../" + file,
					"%2e%2e/" + file, "..%2f" + file, "..%5c" + file, "%252e%252e/" + file, layout.logo + "/../" + base, strings.ReplaceAll(file, ".", "%2e"),
				} {
					if status, body := rawGet(t, url, "/"+path); strings.Contains(body, secret) || strings.Contains(body, `"public":`) {
						t.Errorf("/%s gave %d %.80q", path, status, body)
					}
				}
			}
			out := t.TempDir()
			start(t, scripted(), "build", folder, "--out", out).output()
			for _, name := range filesIn(t, out) {
				if text, _ := os.ReadFile(filepath.Join(out, name)); strings.Contains(string(text), secret) {
					t.Errorf("build wrote %s", name)
				}
			}
		})
	}
}

func TestAPublicFileOrFolderThatBecomesALinkIsNoLongerServed(t *testing.T) {
	folder := smallProject().with(tree{"public/art/room.txt": "art", "private/room.txt": secret}).writeTo(t, t.TempDir())
	_, url := serve(t, scripted(), "serve", folder)
	logo, art := filepath.Join(folder, "public/logo.svg"), filepath.Join(folder, "public/art")
	if err := errors.Join(os.Remove(logo), os.Symlink("../room.ts", logo), os.RemoveAll(art), os.Symlink("../private", art)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/logo.svg", "/art/room.txt"} {
		if status, body := rawGet(t, url, path); status != http.StatusNotFound {
			t.Errorf("%s gave %d %s", path, status, body)
		}
	}
}

func TestAPageMayImportTheModulesTypesAndNotItsCode(t *testing.T) {
	for file, text := range map[string]string{
		"page/main.ts":    `import room from "../room.ts"; console.log(room);`,
		"page/index.html": `<script type="module" src="../room.ts"></script>`,
	} {
		folder := smallProject().with(tree{file: text}).writeTo(t, t.TempDir())
		start(t, scripted(), "serve", folder, "--addr", "127.0.0.1:0").wantFailure(1, "room.ts is the room's module", "import type")
	}
	folder := smallProject().with(tree{"page/main.ts": `import type room from "../room.ts"; export let a: typeof room;`}).writeTo(t, t.TempDir())
	start(t, scripted(), "build", folder, "--out", t.TempDir()).output()
}

func TestABuildReplacesAnEarlierBuildAndNothingElse(t *testing.T) {
	folder := smallProject().with(tree{"public/old.txt": "old"}).writeTo(t, t.TempDir())
	out := t.TempDir()
	tree{"CNAME": "mine"}.writeTo(t, out)
	start(t, scripted(), "build", folder, "--out", out).output()
	if err := os.Remove(filepath.Join(folder, "public/old.txt")); err != nil {
		t.Fatal(err)
	}
	inside := filepath.Join(folder, "public/dist")
	for _, to := range []string{inside, inside, out} {
		start(t, scripted(), "build", folder, "--out", to, "--server", "https://play.example.com").output()
	}
	got := slices.DeleteFunc(filesIn(t, out), func(name string) bool { return filepath.Ext(name) == ".js" })
	if want := []string{".sametick-build.json", "CNAME", "index.html", "logo.svg"}; !slices.Equal(got, want) {
		t.Errorf("the folder has %v; want %v", got, want)
	}
	start(t, scripted(), "build", folder, "--out", filepath.Join(folder, "page")).wantFailure(1, "index.html is not from an earlier build")
	if got := filesIn(t, filepath.Join(folder, "page")); len(got) != 2 {
		t.Errorf("the page's folder has %v", got)
	}
	start(t, scripted(), "build", folder, "--out", out, "--server", "play.example.com").wantFailure(2, "must look like https://")
	start(t, scripted(), "build", filepath.Join(folder, "room.ts"), "--out", out).wantFailure(1, "has no page")
}
