package workload_test

import (
	"math"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/workload"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

type notebook struct{ Inputs []room.Input }

func (*notebook) Config() room.Config { return room.Config{} }

func (n *notebook) OnInput(_ *room.Ctx, _ *room.Player, in room.Input) {
	n.Inputs = append(n.Inputs, in)
}

func TestTheBotSteersTurnsAndFiresByTheCountOfInputs(t *testing.T) {
	for _, frameHz := range []int{60, 144} {
		game := &notebook{}
		m := roomtest.New(t, game, roomtest.Options{Seed: 1, FrameHz: frameHz})
		m.JoinBots(1, workload.NewBot)
		m.Run(22 * time.Second)
		legs, shots := 0, 0
		for i := 30; i < 630; i++ {
			before, in := game.Inputs[i-1], game.Inputs[i]
			turned := math.Remainder(float64(in.Yaw-before.Yaw), 2*math.Pi)
			if math.Abs(turned-0.05) > 1e-5 || math.Abs(math.Hypot(float64(in.MoveX), float64(in.MoveY))-1) > 1e-6 {
				t.Fatalf("%+v came after %+v", in, before)
			}
			if in.MoveX != before.MoveX {
				legs++
			}
			shots += int(in.Buttons)
		}
		if legs != 20 || shots != 40 {
			t.Errorf("at %d frames a second, 600 inputs had %d directions and %d shots", frameHz, legs, shots)
		}
	}
}
