//go:build !race

// One goroutine plays these matches, so the race detector would only add time.

package twin_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/examples/drones/twin"
	"github.com/sametick/sametick/internal/scenetest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/sim/preset"
)

func inScript(tb testing.TB) room.Game {
	program, err := script.Load(os.DirFS(".."), "room.ts", script.Options{Watchdog: time.Minute})
	if err != nil {
		tb.Fatal(err)
	}
	return program.New()
}

func headerOf(drones, seconds int) room.Header {
	options, _ := room.DataOf(twin.Options{Drones: &drones, Seconds: &seconds})
	return room.Header{Seed: 1, Options: options}
}

// wander walks a seeded path, turns, and now and then asks for a pulse.
func wander(in *preset.Input, random func() float64) {
	if random() < 0.03 {
		sin, cos := math.Sincos(2 * math.Pi * random())
		in.MoveX, in.MoveY = float32(cos), float32(sin)
	}
	in.Yaw = float32(math.Remainder(float64(in.Yaw)+0.1*random(), 2*math.Pi))
	if in.Buttons = 0; random() < 0.01 {
		in.Buttons = 1
	}
}

// walkers makes the frames of four players who join in the first.
type walkers struct {
	random *rand.Rand
	inputs [4]preset.Input
	frame  room.Frame
}

func newWalkers() *walkers {
	w := &walkers{random: rand.New(rand.NewPCG(1, 0))}
	for i := range w.inputs {
		w.frame.Turns = append(w.frame.Turns, room.Turn{Player: fmt.Sprint("p", i+1), Inputs: make([]room.Input, 1)})
	}
	return w
}

func (w *walkers) next(tick int) *room.Frame {
	w.frame.Joins, w.frame.Leaves = nil, nil
	for i := range w.inputs {
		in, turn := &w.inputs[i], &w.frame.Turns[i]
		wander(in, w.random.Float64)
		turn.Inputs[0], turn.Commands = room.Input{Seq: tick, MoveX: in.MoveX, MoveY: in.MoveY, Yaw: in.Yaw, Buttons: in.Buttons}, nil
		if tick == 1 {
			w.frame.Joins = append(w.frame.Joins, room.Join{ID: turn.Player, Name: []string{"Ada", ""}[i%2]})
		}
	}
	return &w.frame
}

func TestTheTwinHasTheScriptsResultsOnEveryTick(t *testing.T) {
	const seconds, lastOfPlay = 16, (3 + 16) * 60
	pair, players := scenetest.Open(t, twin.New(), inScript(t), headerOf(100, seconds)), newWalkers()
	heard := map[string]bool{}
	for tick := 1; tick < lastOfPlay+300; tick++ {
		frame := players.next(tick)
		frame.Turns[0].Inputs[0] = room.Input{Seq: tick, MoveX: 1, MoveY: 1} // into a corner, to be rammed
		switch tick {
		case 700:
			frame.Leaves = []room.Leave{{Player: "p2", Reason: room.Left}}
		case 760:
			frame.Joins, frame.Turns[1].Player = []room.Join{{ID: "p5", Name: "late"}}, "p5"
		case lastOfPlay - 10, lastOfPlay + 10:
			frame.Turns[2].Commands = []room.Command{{Name: "rematch"}}
		}
		for _, event := range pair.Step(frame).Events {
			var effect behavior.Effect
			_ = event.Data.Decode(&effect)
			heard[event.Type], heard[effect.Name] = true, true
		}
	}
	for name := range strings.FieldsSeq("count start shot beam pulse pop boom hurt finish scene:save $restart") {
		if !heard[name] {
			t.Errorf("the match had no %s", name)
		}
	}
}

func TestTheTwinHasTheScriptsResultsInASwarm(t *testing.T) {
	pair, players := scenetest.Open(t, twin.New(), inScript(t), headerOf(1000, 60)), newWalkers()
	for tick := 1; tick < 200; tick++ {
		pair.Step(players.next(tick))
	}
}

func TestBothTurnDownTheSameOptions(t *testing.T) {
	for _, text := range []string{`{"drones":0}`, `{"drones":1001}`, `{"drones":1.5}`, `{"seconds":"1"}`, `{"drone":3}`} {
		var options room.Data
		_ = options.UnmarshalJSON([]byte(text))
		for _, game := range []room.Game{twin.New(), inScript(t)} {
			if _, err := room.New(game, room.Header{Options: options}); !errors.Is(err, room.ErrOptions) {
				t.Errorf("%T with %s: %v", game, text, err)
			}
		}
	}
}
