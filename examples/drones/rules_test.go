//go:build !race

// One goroutine plays these matches, so the race detector would only slow them.
package drones_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/bot"
)

const (
	second              = 60
	countdown           = 3 * second
	pulse               = 1
	benched, knockedOut = 1, 2
	hunting, wrecked    = 0, 1
)

var patient = script.Options{Watchdog: time.Minute}

var rules = sync.OnceValues(func() (*script.Program, error) {
	return script.Load(os.DirFS("."), "room.ts", patient)
})

func newGame(t *testing.T) func() room.Game {
	program, err := rules()
	if err != nil {
		t.Fatal(err)
	}
	return program.New
}

type arena struct {
	*room.Room
	t *testing.T
	// heard counts sounds by name, and other events by type.
	heard   map[string]int
	reports []string
}

type shared struct {
	Stack []string
	Hud   struct{ Timer int }
	Data  struct {
		Phase  string
		Scores []int
	}
}

// open seats players whose ids and names are p1, p2 and so on, in one tick.
func open(t *testing.T, options string, players int) *arena {
	r, err := room.New(newGame(t)(), room.Header{Options: data(t, options)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Release)
	a, frame := &arena{Room: r, t: t, heard: map[string]int{}}, room.Frame{}
	for n := range players {
		id := fmt.Sprint("p", n+1)
		frame.Joins = append(frame.Joins, room.Join{ID: id, Name: id})
	}
	a.play(frame)
	return a
}

func data(t *testing.T, text string) (d room.Data) {
	if err := json.Unmarshal([]byte(text), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

func (a *arena) play(frame room.Frame) {
	a.t.Helper()
	out := a.Step(&frame)
	if len(out.Faults) > 0 {
		a.t.Fatalf("tick %d: %v", out.Tick, out.Faults)
	}
	for _, event := range out.Events {
		var sound struct{ Name string }
		if event.Type == "scene:audio" && event.Data.Decode(&sound) == nil {
			a.heard[sound.Name]++
		} else {
			a.heard[event.Type]++
		}
	}
	for _, report := range out.Reports {
		text, _ := json.Marshal(report.Data)
		a.reports = append(a.reports, string(text))
	}
}

// press gives the first player these inputs in one tick.
func (a *arena) press(inputs ...room.Input) {
	a.play(room.Frame{Turns: []room.Turn{{Player: "p1", Inputs: inputs}}})
}

func (a *arena) rematch() {
	a.play(room.Frame{Turns: []room.Turn{{Player: "p1", Commands: []room.Command{{Name: "rematch"}}}}})
}

// until plays until something holds, and returns how many ticks that took.
func (a *arena) until(what string, holds func() bool) (ticks int) {
	a.t.Helper()
	for ; !holds(); ticks++ {
		if ticks > 30*second {
			a.t.Fatalf("it never came about that %s", what)
		}
		a.play(room.Frame{})
	}
	return ticks
}

func (a *arena) phase(name string) (ticks int) {
	a.t.Helper()
	return a.until("the phase is "+name, func() bool { return a.shared().Data.Phase == name })
}

func (a *arena) shared() (s shared) {
	if err := a.Shared().Decode(&s); err != nil {
		a.t.Fatal(err)
	}
	return s
}

func (a *arena) find(id string) room.EntityState {
	all := a.Entities()
	return all[slices.IndexFunc(all, func(e room.EntityState) bool { return e.ID == id })]
}

func apart(a, b room.EntityState) float64 { return a.Position().Sub(b.Position()).Length() }

func TestAFigureLeavesTheBenchWhileItsSeatIsFilled(t *testing.T) {
	a := open(t, `{"drones": 1}`, 1)
	bench := a.find("player#2")
	if first := a.find("player#1"); first.Flags&benched != 0 || first.X != -2 || bench.Flags != benched || bench.Y >= -12 {
		t.Fatalf("the figures are %+v and %+v", first, bench)
	}
	a.play(room.Frame{Joins: []room.Join{{ID: "late"}}})
	if seated := a.find("player#2"); seated.Flags&benched != 0 || seated.Owner != "late" || seated.X != 2 || seated.Y != -2 {
		t.Errorf("after a join it is %+v", seated)
	}
	a.play(room.Frame{Leaves: []room.Leave{{Player: "late", Reason: room.Left}}})
	if left := a.find("player#2"); left.Flags != benched || left.Owner != "" || apart(left, bench) != 0 {
		t.Errorf("after a leave it is %+v", left)
	}
}

func TestADroneWaitsOutTheCountdownIsShotDownAndComesBack(t *testing.T) {
	a := open(t, `{"drones": 1}`, 1)
	home := a.find("drone#1")
	if a.phase("play"); a.Tick() != countdown || apart(a.find("drone#1"), home) != 0 || a.heard["shot"] != 0 {
		t.Fatalf("play began at tick %d, with %+v and %v", a.Tick(), a.find("drone#1"), a.heard)
	}
	a.until("it is wrecked", func() bool { return a.find("drone#1").Flags == wrecked })
	figure := a.find("player#1")
	if apart(a.find("drone#1"), figure) > apart(home, figure)-0.5 || a.heard["shot"] != 2 || a.heard["pop"] != 1 || a.shared().Data.Scores[0] != 1 {
		t.Errorf("it is %+v, after %v, for the scores %v", a.find("drone#1"), a.heard, a.shared().Data.Scores)
	}
	away := a.until("it hunts", func() bool { return a.find("drone#1").Flags == hunting })
	if back := a.find("drone#1"); away != 3*second-1 || apart(back, home) != 0 || back.HP != 2 {
		t.Errorf("after %d more ticks it is %+v", away, back)
	}
}

func TestAKillThatSeatsShareGoesToTheLowest(t *testing.T) {
	a := open(t, `{"drones": 1}`, 4) // it starts in range of all but the first
	a.until("it is wrecked", func() bool { return a.find("drone#1").Flags == wrecked })
	if scores := a.shared().Data.Scores; a.heard["shot"] < 3 || !slices.Equal(scores, []int{0, 1, 0, 0}) {
		t.Errorf("%v gave %v", a.heard, scores)
	}
}

func TestATapOfThePulseWrecksAllWithinFiveMetresOnceInFourSeconds(t *testing.T) {
	a := open(t, `{"drones": 40}`, 1)
	var near []room.EntityState
	a.until("four are near", func() bool {
		figure := a.find("player#1")
		near = slices.DeleteFunc(a.Entities(), func(e room.EntityState) bool {
			return !strings.HasPrefix(e.ID, "drone#") || e.Flags != hunting || apart(e, figure) > 5
		})
		return len(near) >= 4 && figure.HP > 0
	})
	a.press(room.Input{Buttons: pulse}, room.Input{})
	pulsedAt := a.Tick()
	a.press(room.Input{Buttons: pulse})
	for _, drone := range near {
		if a.find(drone.ID).Flags != wrecked {
			t.Errorf("%s is still there", drone.ID)
		}
	}
	if a.until("it pulses again", func() bool { return a.heard["pulse"] == 2 }); a.Tick()-pulsedAt != 4*second {
		t.Errorf("the second pulse came after %d ticks", a.Tick()-pulsedAt)
	}
}

func TestFiveRamsKnockAFigureOutForThreeSeconds(t *testing.T) {
	a := open(t, `{"drones": 60}`, 1)
	a.until("it is knocked out", func() bool { return a.find("player#1").Flags == knockedOut })
	fallen, fellAt, shots := a.find("player#1"), a.Tick(), a.heard["shot"]
	if fallen.HP != 0 || a.heard["hurt"] != 4 || a.heard["knockout"] != 1 {
		t.Errorf("it is %+v, after %v", fallen, a.heard)
	}
	for a.Tick() < fellAt+3*second-1 {
		a.press(room.Input{MoveX: 1, Buttons: pulse})
	}
	if down := a.find("player#1"); down.HP != 0 || apart(down, fallen) != 0 || a.heard["shot"] != shots || a.heard["pulse"] != 0 {
		t.Errorf("while out it became %+v, with %v", down, a.heard)
	}
	a.press(room.Input{MoveX: 1})
	a.press(room.Input{MoveX: 1})
	if up := a.find("player#1"); up.HP != 5 || up.X <= fallen.X {
		t.Errorf("then it is %+v", up)
	}
}

func TestARoundEndsInResultsAndARematchStartsClean(t *testing.T) {
	a := open(t, `{"drones": 1, "seconds": 2}`, 2)
	a.phase("play")
	a.rematch() // too soon
	a.phase("results")
	const report = `{"scores":[{"id":"p1","score":1},{"id":"p2","score":0}]}`
	if s := a.shared(); a.Tick() != countdown+2*second || !slices.Equal(s.Stack, []string{"hud", "results"}) || !slices.Equal(a.reports, []string{report}) || a.heard["scene:save"] != 2 {
		t.Fatalf("tick %d has %+v, after %v and %v", a.Tick(), s, a.reports, a.heard)
	}
	if text, _ := json.Marshal(a.Shared()); !strings.Contains(string(text), `"p1 wins"`) {
		t.Errorf("no winner is in %s", text)
	}
	a.rematch()
	if s := a.shared(); s.Data.Phase != "countdown" || slices.Max(s.Data.Scores) != 0 || !slices.Equal(s.Stack, []string{"hud", "scores"}) {
		t.Errorf("after the rematch: %+v", s)
	}
	if a.phase("play"); a.shared().Hud.Timer != 2 || a.find("player#2").Flags != 0 {
		t.Errorf("the second round has %+v and %+v", a.shared(), a.find("player#2"))
	}
	if a.phase("results"); a.phase("countdown") != 20*second {
		t.Error("the third round did not begin by itself after 20 s")
	}
}

func TestBadOptionsAreTurnedDownByName(t *testing.T) {
	for options, want := range map[string]string{
		`{"drones": 1001}`: `"drones" must be a whole number from 1 to 1000`,
		`{"seconds": "9"}`: `"seconds" must be a whole number`,
		`{"dornes": 5}`:    `there is no option "dornes"`,
	} {
		if _, err := room.New(newGame(t)(), room.Header{Options: data(t, options)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", options, err)
		}
	}
}

func TestItsBotsSpreadOutAndScoreUnderBothModels(t *testing.T) {
	for _, model := range []room.Sync{room.Authority, room.Rollback} {
		var log strings.Builder
		bots, err := bot.Load(os.DirFS("."), "bot.ts", patient, slog.New(slog.NewTextHandler(&log, nil)))
		if err != nil {
			t.Fatal(err)
		}
		game := newGame(t)
		match := roomtest.New(t, game(), roomtest.Options{Seed: 1, Sync: model, NewGame: game, FrameHz: 15, Options: map[string]int{"drones": 10, "seconds": 3}})
		match.JoinBots(2, bots.New)
		match.RunUntil(10*time.Second, func() bool { return len(match.Reports()) > 0 })
		a := &arena{Room: match.Room(), t: t}
		scores, first, other := a.shared().Data.Scores, a.find("player#1"), a.find("player#2")
		if moved := math.Hypot(float64(first.X+2), float64(first.Y+2)); log.Len() > 0 || min(scores[0], scores[1]) == 0 || moved < 1 || apart(first, other) < 2 {
			t.Errorf("under %s they scored %v, and ended at %v and %v. %s", model, scores, first.Position(), other.Position(), &log)
		}
	}
}

func TestARoundAndItsRematchPassTheResimulationCheck(t *testing.T) {
	game := newGame(t)
	match := roomtest.New(t, game(), roomtest.Options{Seed: 1, Options: map[string]int{"drones": 4, "seconds": 2}, Resim: roomtest.Resim{New: game, Depth: 8}})
	ada, err := match.Connect(client.Options{Name: "Ada", Simulate: client.InputsOnly})
	if err != nil {
		t.Fatal(err)
	}
	ada.Input.MoveX = 1
	match.RunUntil(10*time.Second, func() bool { return len(match.Reports()) > 0 })
	a := &arena{Room: match.Room(), t: t}
	if scores := a.shared().Data.Scores; scores[0] == 0 {
		t.Errorf("the round had no fight: the scores are %v", scores)
	}
	if err := ada.Send("rematch", nil); err != nil {
		t.Fatal(err)
	}
	match.RunUntil(5*time.Second, func() bool { return a.shared().Data.Phase == "countdown" })
	match.Run(time.Second / 4)
}
