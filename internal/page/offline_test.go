package page_test

import (
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/internal/page"
)

func TestOnlyAScriptThatPlaysOfflineGetsTheModuleAndItGetsTheBundle(t *testing.T) {
	const game = `import game from "./room.ts"; `
	for script, allowed := range map[string]bool{
		game + `import { playOffline } from "sametick/rollback"; playOffline(game);`:                 true,
		game + `(await import("sametick/rollback")).playOffline(game);`:                              true,
		game + `import type { OfflineOptions } from "sametick/rollback"; console.log(game);`:         false,
		game + `console.log(game); // import { playOffline } from "sametick/rollback"; playOffline;`: false,
	} {
		files := fstest.MapFS{
			"index.html": {Data: []byte(`<script type="module" src="main.ts"></script>`)},
			"main.ts":    {Data: []byte(script)},
			"room.ts":    {Data: []byte(`export default "as written";`)},
		}
		site, err := page.Build(files, "index.html", page.Options{Module: "room.ts", ModuleCode: `(function () { return "the bundle"; })`})
		if !allowed {
			if err == nil || !strings.Contains(err.Error(), "room.ts is the room's module") {
				t.Errorf("%s gave %v; want a refusal", script, err)
			}
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		answer := httptest.NewRecorder()
		site.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), "GET", "/main.js", nil))
		if body := answer.Body.String(); !strings.Contains(body, "the bundle") || strings.Contains(body, "as written") {
			t.Errorf("%s gave %d, without the bundle or with the source", script, answer.Code)
		}
	}
}
