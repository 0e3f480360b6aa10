package page_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/internal/page"
)

const home = "game/page/index.html"

// files are a small game's, with some replaced or added.
func files(changes map[string]string) fstest.MapFS {
	all := fstest.MapFS{}
	for _, set := range []map[string]string{{
		home: "<!doctype html>\n<title>A &amp; B</title>\n<script type=\"module\" src=\"main.ts\"></script>\n",
		"game/page/main.ts": `import { TOPDOWN_DEFAULTS } from "sametick/sim";
			import { greeting } from "../../kit/greet.ts";
			const aLongName: string = greeting;
			console.log(aLongName, aLongName, TOPDOWN_DEFAULTS);`,
		"kit/greet.ts":             `export const greeting: string = "hello from the kit";`,
		"kit/notes.txt":            "outside",
		"game/rules.go":            "package game",
		"game/page/embed.go":       "package page",
		"game/page/LOUD.TS":        "let secret",
		"game/page/.env":           "secret",
		"game/page/.git/config":    "secret",
		"game/page/art/é ship.svg": "<svg/>",
	}, changes} {
		for name, text := range set {
			all[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return all
}

func build(t *testing.T, changes map[string]string, options page.Options) *page.Site {
	t.Helper()
	site, err := page.Build(files(changes), home, options)
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func get(site http.Handler, target string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	site.ServeHTTP(response, httptest.NewRequest(http.MethodGet, target, nil))
	return response
}

func wantIn(t *testing.T, site http.Handler, target string, parts ...string) {
	t.Helper()
	response := get(site, target)
	for _, part := range parts {
		if response.Code != http.StatusOK || !strings.Contains(response.Body.String(), part) {
			t.Errorf("%s gave %d, and not %q:\n%.500s", target, response.Code, part, response.Body)
		}
	}
}

func TestAModuleIsBundledWithItsImportsAndTheSDK(t *testing.T) {
	site := build(t, nil, page.Options{})
	wantIn(t, site, "/", "<!doctype html>\n<title>A &amp; B</title>\n<script type=\"module\" src=\"main.js\"></script>\n")
	wantIn(t, site, "/main.js", "hello from the kit", "speed", "aLongName")
	response := get(site, "/main.js")
	if kind := response.Header().Get("Content-Type"); !strings.Contains(kind, "javascript") {
		t.Errorf("the bundle is served as %s", kind)
	}
	if regexp.MustCompile(`(?m)^import |: string`).Match(response.Body.Bytes()) {
		t.Errorf("the bundle still has imports or types:\n%s", response.Body)
	}
}

func TestMinifyingDropsNames(t *testing.T) {
	site := build(t, nil, page.Options{Minify: true})
	wantIn(t, site, "/main.js", "hello from the kit")
	if script := get(site, "/main.js").Body.String(); strings.Contains(script, "aLongName") {
		t.Errorf("the bundle is not minified:\n%s", script)
	}
}

func TestOnlyBundlesAndTheFoldersStaticFilesAreServed(t *testing.T) {
	site := build(t, nil, page.Options{})
	wantIn(t, site, "/art/%C3%A9%20ship.svg", "<svg/>")
	for _, target := range []string{
		"/main.ts", "/main.ts/", "/LOUD.TS", "/embed.go", "/.env", "/.git/config", "/art", "/art/",
		"/../rules.go", "/../../kit/notes.txt", "/%2e%2e/%2e%2e/kit/notes.txt", "/kit/notes.txt",
	} {
		if response := get(site, target); response.Code != http.StatusNotFound {
			t.Errorf("%s gave %d: %s", target, response.Code, response.Body)
		}
	}
}

func TestTheFirstScriptFollowsAnImportMapAndPrecedesTheRest(t *testing.T) {
	const before = "<!-- <script> -->\n<script type=\"importmap\">{}</script>\n"
	site := build(t, map[string]string{home: before + "<script>let a = '<b>'</script>"}, page.Options{FirstScript: "/first.js"})
	wantIn(t, site, "/", before+"<script type=\"module\" src=\"/first.js\"></script>\n<script>let a = '<b>'</script>")
}

func TestStyleSheetsAreBundledWhetherLinkedOrImported(t *testing.T) {
	site := build(t, map[string]string{
		home: `<link rel="stylesheet" href="../../kit/look.css"><link rel="stylesheet" href="https://example.com/a.css">
			<script type="module" src="./main.ts"></script>`,
		"kit/look.css":      "body { color: teal }",
		"game/page/main.ts": `import "./own.css";`,
		"game/page/own.css": "p { color: plum }",
	}, page.Options{})
	wantIn(t, site, "/", `href="look.css"`, `href="main.css"`, `href="https://example.com/a.css"`)
	wantIn(t, site, "/look.css", "teal")
	wantIn(t, site, "/main.css", "plum")
}

func TestTwoModulesOfOneNameKeepApart(t *testing.T) {
	site := build(t, map[string]string{
		home:          `<script type="module" src="main.ts"></script><script type="module" src="../../kit/main.ts"></script>`,
		"kit/main.ts": `console.log("the other");`,
	}, page.Options{})
	wantIn(t, site, "/", `src="main.js"`, `src="main-2.js"`)
	wantIn(t, site, "/main-2.js", "the other")
}

func TestAnUnchangedBundleIsNotSentAgain(t *testing.T) {
	request := httptest.NewRequest(http.MethodGet, "/main.js", nil)
	request.Header.Set("If-None-Match", get(build(t, nil, page.Options{}), "/main.js").Header().Get("ETag"))
	for want, changes := range map[int]map[string]string{
		http.StatusNotModified: nil,
		http.StatusOK:          {"kit/greet.ts": `export const greeting = "new";`},
	} {
		response := httptest.NewRecorder()
		if build(t, changes, page.Options{}).ServeHTTP(response, request); response.Code != want {
			t.Errorf("with the changes %v the status is %d; want %d", changes, response.Code, want)
		}
	}
}

func TestAMinifiedBundleIsCompressedOnlyForThoseWhoTakeIt(t *testing.T) {
	site := build(t, nil, page.Options{Minify: true})
	plain := get(site, "/main.js")
	for accepted, want := range map[string]bool{"gzip, deflate, br": true, "br, GZIP;q=0.5": true, "br": false, "gzip;q=0.0, br;q=1": false} {
		request, response := httptest.NewRequest(http.MethodGet, "/main.js", nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", accepted)
		site.ServeHTTP(response, request)
		header, body := response.Header(), response.Body.Bytes()
		if zip, err := gzip.NewReader(bytes.NewReader(body)); want && err == nil {
			body, _ = io.ReadAll(zip)
		}
		if (header.Get("Content-Encoding") == "gzip") != want || bytes.Equal(response.Body.Bytes(), body) == want || !bytes.Equal(body, plain.Body.Bytes()) ||
			header.Get("Vary") != "Accept-Encoding" || !strings.Contains(header.Get("Content-Type"), "javascript") {
			t.Errorf("%q got %v and %.40q", accepted, header, body)
		}
	}
}

func TestScriptsThatWorkUnbundledAreLeftAsTheyAre(t *testing.T) {
	const text = `<script type=module>import "./plain.js";</script><pre>import "sametick";</pre><script src="https://cdn.test/a.ts"></script>
		<script type=importmap>{"imports": {"sametick": "./own.js"}}</script><script type=module>import "sametick";</script>`
	wantIn(t, build(t, map[string]string{home: text}, page.Options{}), "/", text)
}

func TestAnImportedAssetIsNotCompressed(t *testing.T) {
	site := build(t, map[string]string{"game/page/main.ts": `import ship from "./ship.glb"; fetch(ship);`, "game/page/ship.glb": "glTF"}, page.Options{Minify: true})
	name := regexp.MustCompile(`/ship-\w+\.glb`).FindString(get(site, "/main.js").Body.String())
	request, response := httptest.NewRequest(http.MethodGet, "http://game.test"+name, nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", "gzip")
	if site.ServeHTTP(response, request); response.Body.String() != "glTF" {
		t.Errorf("%q gave %q", name, response.Body)
	}
}

func TestAnErrorNamesTheFileAndTheLine(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"kit/greet.ts", "\n\nexport const greeting = ;", "kit/greet.ts:3:25: "},
		{"game/page/main.ts", "\nimport './gone.ts';", "game/page/main.ts:2:8: game/page/gone.ts is not among"},
		{"game/page/main.ts", "import '../../../out.ts';", "game/page/main.ts:1:8: ../out.ts is not among"},
		{"game/page/main.ts", "import 'sametik';", `did you mean "sametick"?`},
		{home, "<p>\n\n<script type=module src=gone.ts></script>", home + ":3: game/page/gone.ts is not among"},
		{home, "\n<script type=module src=/main.ts></script>", home + `:2: "/main.ts" is only bundled as a module with a relative path; write <script type="module" src="main.ts">`},
		{home, "<script src=main.ts></script>", home + `:1: "main.ts" is only bundled`},
		{home, "\n<script type=module>\nimport {\nconnect } from 'sametick';</script>", home + ":2: a script written in the page cannot import the SDK"},
	} {
		_, err := page.Build(files(map[string]string{c.file: c.text}), home, page.Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q in %s gave %v; want %q", c.text, c.file, err, c.want)
		}
	}
}
