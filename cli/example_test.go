package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/room"
)

// Walk is a game in which players only walk.
type Walk struct{}

func (*Walk) Config() room.Config {
	return room.Config{TickHz: 30, Preset: room.Preset{Name: "topdown"}}
}

func (*Walk) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID})
}

// A game's whole main function.
func ExampleMain() {
	cli.Main(cli.Options{Games: []cli.Game{{Name: "walk", New: func() room.Game { return &Walk{} }}}})
}

// Run suits a test, since it returns the status and can be given its streams.
func Example() {
	var out strings.Builder
	status := cli.Run(context.Background(), cli.Options{
		Games:  []cli.Game{{Name: "walk", New: func() room.Game { return &Walk{} }}},
		Stdin:  strings.NewReader(`{"tick": 1, "player": "ann", "moveX": 1}`),
		Stdout: &out,
	}, []string{"run", "--inputs", "-", "--ticks", "3"})

	for line := range strings.Lines(out.String()) {
		var tick struct {
			Tick     int
			Entities []struct{ X float32 }
		}
		if err := json.Unmarshal([]byte(line), &tick); err != nil {
			panic(err)
		}
		fmt.Printf("tick %d: x = %.1f\n", tick.Tick, tick.Entities[0].X)
	}
	fmt.Println("status", status)
	// Output:
	// tick 1: x = 0.2
	// tick 2: x = 0.4
	// tick 3: x = 0.6
	// status 0
}
