package page_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/sametick/sametick/internal/page"
)

func TestAPageListsAndFindsRoomsAtItsDefaultServerAndGame(t *testing.T) {
	asked := make(chan [2]string, 3)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var query struct{ Game, Room string }
		_ = json.NewDecoder(r.Body).Decode(&query)
		asked <- [2]string{query.Game, query.Room}
		_, _ = w.Write([]byte(`{"rooms": []}`))
	}))
	defer server.Close()
	const game = `du"el</script>`
	site, err := page.Build(fstest.MapFS{
		"index.html": {Data: []byte(`<script type="module" src="main.ts"></script>`)},
		"main.ts":    {Data: []byte(`import { findRoom, listRooms } from "sametick"; await listRooms(); await findRoom("K7"); await listRooms({ game: "other" });`)},
	}, "index.html", page.Options{Server: server.URL, Game: game})
	if err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	if _, err := site.Write(out); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(out, "package.json"), []byte(`{"type": "module"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := exec.CommandContext(t.Context(), "node", filepath.Join(out, "main.js")).CombinedOutput(); err != nil || len(asked) != 3 {
		t.Fatalf("the page asked %d times: %v\n%s", len(asked), err, text)
	}
	if got := [][2]string{<-asked, <-asked, <-asked}; !slices.Equal(got, [][2]string{{game, ""}, {game, "K7"}, {"other", ""}}) {
		t.Errorf("it asked for %q", got)
	}
}
