//go:build !race

package compat_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/cli/modules"
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples"
	"github.com/sametick/sametick/examples/drones/twin"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/recording"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/bot"
)

const recordedSeconds = 10

// recordable are the built-in games that have rules, and a scene in Go.
func recordable() []cli.Game {
	games := slices.DeleteFunc(examples.Games(), func(g cli.Game) bool { return g.RelayBot != nil })
	return append(games, cli.Game{Name: "twin", New: twin.New})
}

type recorder struct {
	*recording.Writer
	game recording.Game
}

func (c *recorder) Opened(r *room.Room, header room.Header) {
	c.Writer = must(recording.NewWriter(c.game, header, r.Config(), time.Now()))
	c.Hash(must(recording.HashOf(r)))
}

func (c *recorder) Stepped(r *room.Room, frame *room.Frame, out *room.Outcome) {
	if err := c.Frame(frame); err != nil {
		panic(err)
	}
	if recording.HashDue(r, out.Closed) {
		c.Hash(must(recording.HashOf(r)))
	}
}

// record has three bots play on a poor network, until one leaves and another is cut off.
func record(t *testing.T, g cli.Game) []byte {
	c := &recorder{game: recording.Game{Name: g.Name}}
	if g.Project != "" {
		program := must(script.Load(g.Files, g.Project+"/room.ts", patient))
		g.New, c.game.Hash = program.New, program.Hash()
		g.Bot = must(bot.Load(g.Files, g.Project+"/bot.ts", patient, slog.Default())).New
	} else if g.Bot == nil {
		g.Bot = func() client.Bot {
			return func(s *client.Session, random func() float64) { s.Input.MoveX, s.Input.Buttons = float32(random()), 1 }
		}
	}
	m := roomtest.New(t, match.Recorded{Game: g.New(), Recorder: c}, roomtest.Options{
		Seed: 7, NewGame: g.New, FrameHz: 30, Network: roomtest.Network{Latency: 40 * time.Millisecond, Jitter: 10 * time.Millisecond}})
	var seats []*roomtest.Client
	for _, name := range []string{"Ann", "Bo", "Zoë"} {
		seat := must(m.Connect(client.Options{Name: name, Simulate: client.ConfirmedOnly, Predict: g.Predict}))
		seat.Bot, seats = g.Bot(), append(seats, seat)
	}
	m.Run((recordedSeconds - 2) * time.Second)
	seats[0].Leave()
	seats[1].Cut(time.Minute)
	m.Run(2 * time.Second)
	c.End()
	return c.Take()
}

func zipped(g cli.Game) []byte {
	files := fstest.MapFS{}
	for _, name := range must(script.Load(g.Files, g.Project+"/room.ts", patient)).Files() {
		files[name] = &fstest.MapFile{Data: must(fs.ReadFile(g.Files, name))}
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if w.AddFS(files) != nil || w.Close() != nil {
		panic("the module cannot be zipped")
	}
	return archive.Bytes()
}

func unzipped(t *testing.T, path string) (folder string) {
	archive := must(zip.OpenReader(path))
	defer archive.Close()
	folder = t.TempDir()
	if err := os.CopyFS(folder, archive); err != nil {
		t.Fatal(err)
	}
	return folder
}

type report struct {
	OK, Cut                      bool
	Ticks, RecordedTicks, Hashes int
	Problems                     []struct{ Code, Message string }
}

func replay(t *testing.T, games []cli.Game, args ...string) (r report) {
	t.Helper()
	var out, log bytes.Buffer
	cli.Run(t.Context(), cli.Options{Games: games, Modules: modules.Loader(), Stdout: &out, Stderr: &log}, append([]string{"replay", "--json"}, args...))
	if err := json.Unmarshal(out.Bytes(), &r); err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	return r
}

func (r report) wantWhole(t *testing.T) {
	t.Helper()
	if !r.OK || r.Cut || r.Ticks != r.RecordedTicks || r.Hashes <= recordedSeconds {
		t.Errorf("recordings that users have kept no longer replay: %+v", r)
	}
}

func TestEachBuiltInGameHasARecording(t *testing.T) {
	for _, g := range recordable() {
		stored(t, "recordings/"+g.Name+".strec", func() []byte { return record(t, g) })
		if g.Project != "" {
			stored(t, "recordings/"+g.Name+".zip", func() []byte { return zipped(g) })
		}
	}
}

func TestStoredRecordingsReplayOnTheBuiltInGames(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/recordings/*.strec")) {
		t.Run(filepath.Base(path), func(t *testing.T) { replay(t, recordable(), path).wantWhole(t) })
	}
}

// The archives stand for users' own modules: the engine, its bundler and its SDK move on, and they do not.
func TestStoredRecordingsReplayOnTheirUnchangedModules(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/recordings/*.zip")) {
		name := strings.TrimSuffix(filepath.Base(path), ".zip")
		t.Run(name, func(t *testing.T) {
			replay(t, recordable(), strings.TrimSuffix(path, ".zip")+".strec", "--game", filepath.Join(unzipped(t, path), name, "room.ts")).wantWhole(t)
		})
	}
}

func TestABuiltInModuleMayBeRewordedButNotChanged(t *testing.T) {
	const path = "testdata/recordings/bolts.strec"
	folder := unzipped(t, "testdata/recordings/bolts.zip")
	module := filepath.Join(folder, "bolts", "room.ts")
	source := string(must(os.ReadFile(module)))
	codes := func(text string, args ...string) (codes string) {
		for name, data := range map[string]string{module: text, filepath.Join(folder, "bolts", "sametick.json"): `{"module": "room.ts"}`} {
			if err := os.WriteFile(name, []byte(data), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, problem := range replay(t, []cli.Game{{Name: "bolts", Files: os.DirFS(folder), Project: "bolts"}}, append(args, path)...).Problems {
			codes += problem.Code + " "
		}
		return codes
	}
	got := []string{codes(source + "// reworded"), codes(source+"// reworded", "--game", module), codes(strings.Replace(source, "tickHz: 30", "tickHz: 31", 1))}
	if want := []string{"", "game-mismatch ", "hash-mismatch game-mismatch "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
