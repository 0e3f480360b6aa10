package modules_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing/fstest"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
)

// A program can carry a project among its own files, usually in an embed.FS.
func ExampleLoader() {
	files := fstest.MapFS{
		"game/sametick.json": {Data: []byte(`{"module": "room.ts"}`)},
		"game/room.ts":       {Data: []byte(`export default { contract: 1, config: { tickHz: 30 } };`)},
	}
	status := cli.Run(context.Background(), cli.Options{
		Games:   []cli.Game{{Name: "empty", Files: files, Project: "game"}},
		Modules: modules.Loader(),
		Stdin:   strings.NewReader(`{"tick": 1, "player": "ann"}`),
		Stdout:  io.Discard,
	}, []string{"run", "empty", "--inputs", "-", "--ticks", "3"})
	fmt.Println("status", status)
	// Output: status 0
}
