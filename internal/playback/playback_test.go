package playback_test

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/playback"
	"github.com/sametick/sametick/internal/recording"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/server"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// cinema shows a recorded match in which a player says "early", and over a second later "late".
type cinema struct {
	*servertest.Rig
	t     *testing.T
	url   string
	ticks int
	actor string
	stop  func()
}

func open(t *testing.T) *cinema {
	t.Parallel()
	folder, game := t.TempDir(), servertest.Game{}.Offer("game")
	rig := servertest.Start(t, server.Options{Games: []server.Game{game}, RecordDir: folder})
	ann := rig.Join(client.Options{})
	for _, line := range []string{"early", "late"} {
		rig.Ticks(ann, 35)
		rig.Echo(ann, line)
	}
	rig.Ticks(ann, 3)
	ann.Leave()
	must(t, rig.Close())
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(files) != 1 {
		t.Fatalf("the recordings are %v", files)
	}
	file, err := os.ReadFile(files[0])
	must(t, err)
	rec, err := recording.Parse(file)
	must(t, err)
	replay, err := rec.Play(game.New)
	must(t, err)
	player, err := playback.New(rec, replay)
	must(t, err)

	routes := http.NewServeMux()
	for pattern, handler := range player.Routes() {
		routes.Handle(pattern, handler)
	}
	web := httptest.NewServer(routes)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- player.Run(ctx) }()
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
		web.Close()
		replay.Release()
	})
	return &cinema{rig, t, web.URL, rec.Ticks, ann.ID(), stop}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c *cinema) watch() *servertest.Player { return c.Join(client.Options{URLs: []string{c.url}}) }

func (c *cinema) control(body string) (status int) {
	answer, err := http.Post(c.url+"/replay/position", "application/json", strings.NewReader(body))
	must(c.t, err)
	defer answer.Body.Close()
	return answer.StatusCode
}

// position is the first of the stream.
func (c *cinema) position() (at playback.Position) {
	answer, err := http.Get(c.url + "/replay/position")
	must(c.t, err)
	defer answer.Body.Close()
	line, err := bufio.NewReader(answer.Body).ReadString('\n')
	must(c.t, err)
	must(c.t, json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &at))
	return at
}

func TestAViewerSeesTheMatchToItsEndAndAgainAfterASeek(t *testing.T) {
	c := open(t)
	if at := c.position(); at != (playback.Position{Ticks: c.ticks, TickHz: 30}) {
		t.Errorf("with no viewer it stands at %+v", at)
	}
	for range 2 {
		viewer := c.watch()
		c.Until("the player is seen", func() bool { return viewer.Sees(c.actor) != nil })
		c.Until("the end", func() bool { return len(viewer.Said) >= 2 && c.position().Halted })
		if at := c.position(); !slices.Equal(viewer.Said, []string{"early", "late"}) || at.Tick != c.ticks || !at.Paused {
			t.Errorf("the viewer heard %q, and it stands at %+v", viewer.Said, at)
		}
		c.control(`{"tick": 0, "paused": false}`)
	}
}

func TestAPausedSeekHaltsAtItsTickAndABadOneChangesNothing(t *testing.T) {
	c := open(t)
	if status := c.control(`{"tick": 25, "paused": true}`); status != http.StatusNoContent {
		t.Fatalf("the seek gave %d", status)
	}
	for _, body := range []string{`{"tick": -1}`, `{"tick": 1000000, "paused": false}`, `{"paused": "no"}`, ``} {
		if status := c.control(body); status != http.StatusBadRequest {
			t.Errorf("%s gave %d", body, status)
		}
	}
	viewer := c.watch()
	c.Until("the pause takes hold", func() bool { return c.position().Halted })
	if at := c.position(); at.Tick != 25 || len(viewer.Said) != 0 {
		t.Errorf("it stands at %+v, and the viewer heard %q", at, viewer.Said)
	}
}

func TestAViewerIsToldOfASecondOneAndOfTheStop(t *testing.T) {
	c := open(t)
	first, second := c.watch(), c.watch()
	c.Ends(first, "superseded")
	c.stop()
	c.Ends(second, "closing")
}
