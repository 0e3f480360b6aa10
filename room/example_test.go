package room_test

import (
	"fmt"
	"log"

	"github.com/sametick/sametick/room"
)

// Race is won by the first body past the line.
type Race struct{ Winner string }

func (*Race) Config() room.Config {
	return room.Config{TickHz: 10, Preset: room.Preset{Name: "topdown"}}
}

func (*Race) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "runner", Owner: p.ID})
}

func (r *Race) Step(ctx *room.Ctx) {
	for runner := range ctx.Entities.All("runner") {
		if runner.X > 3.1 && r.Winner == "" {
			r.Winner = runner.Owner
			ctx.Close()
		}
	}
}

// A server steps a room with the frames that its players send. So can a test.
func Example() {
	race := &Race{}
	r, err := room.New(race, room.Header{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	out := r.Step(&room.Frame{Joins: []room.Join{{ID: "tortoise"}, {ID: "hare"}}})
	for !out.Closed {
		out = r.Step(&room.Frame{Turns: []room.Turn{{Player: "tortoise", Inputs: []room.Input{{MoveX: 0.5}}}}})
	}
	fmt.Println(race.Winner, "wins in tick", out.Tick)
	// Output: tortoise wins in tick 12
}
