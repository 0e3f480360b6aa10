//go:build !race

package compat_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"log/slog"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/server"
)

// bundled joins the stored program with this build's SDK.
func bundled(t *testing.T) []byte {
	built := api.Build(api.BuildOptions{EntryPoints: []string{"testdata/sdk/program.ts"}, Tsconfig: "../tsconfig.json",
		Bundle: true, Format: api.FormatESModule, Target: api.ES2022, MinifyWhitespace: true, MinifySyntax: true, LineLimit: 200})
	if len(built.Errors) > 0 {
		t.Fatalf("%+v", built.Errors)
	}
	return built.OutputFiles[0].Contents
}

func playInNode(t *testing.T, code io.Reader) {
	game := must(script.LoadFile("testdata/sdk/game.ts", patient))
	games := []server.Game{{Name: "authority", New: game.New}, {Name: "rollback", New: game.New, Code: game.Code, Sync: room.Rollback}}
	for _, name := range []string{"platformer", "crates"} {
		module := must(script.LoadFile(filepath.Join(unzipped(t, "testdata/recordings/"+name+".zip"), name, "room.ts"), patient))
		games = append(games, server.Game{Name: name, New: module.New, Code: module.Code})
	}
	s := must(server.New(server.Options{Games: games, Lobbies: &server.Lobbies{}, Logger: slog.New(slog.DiscardHandler)}))
	web := httptest.NewServer(s)
	defer web.Close()
	defer s.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log bytes.Buffer
	node := exec.CommandContext(ctx, "node", "--experimental-websocket", "--input-type=module", "-", web.URL)
	node.Stdin, node.Stderr = code, &log
	const want = `authority [["Ann","Bo"],[{"text":"hi"}],"left",0,0]
rollback [["Ann","Bo"],[{"text":"hi"}],"left",0,0]
platformer undefined 0
crates undefined 0
unknown_room
relay ["Friday","Ann 7",3]
`
	if out, err := node.Output(); err != nil || string(out) != want {
		t.Errorf("it ended with %v, and printed\n%s\nwant\n%s\n%s", err, out, want, log.Bytes()[max(0, log.Len()-2000):])
	}
}

func TestTheReleasesSDKPlaysOnThisServer(t *testing.T) {
	released := stored(t, "sdk/program.js.gz", func() []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		if must(w.Write(bundled(t))); w.Close() != nil {
			t.Fatal("the bundle cannot be packed")
		}
		return packed.Bytes()
	})
	playInNode(t, must(gzip.NewReader(bytes.NewReader(released))))
}

func TestAProgramWrittenForTheReleasePlaysWithThisSDK(t *testing.T) {
	playInNode(t, bytes.NewReader(bundled(t)))
}
