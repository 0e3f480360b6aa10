package arena_test

import (
	"fmt"
	"log"

	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/room"
)

// A room needs no network: step it with frames.
func Example() {
	r, err := room.New(arena.New(), room.Header{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	r.Step(&room.Frame{Joins: []room.Join{{ID: "ada"}}})
	r.Step(&room.Frame{Turns: []room.Turn{{Player: "ada", Inputs: []room.Input{{Seq: 1, Buttons: arena.Fire}}}}})
	for _, e := range r.Entities() {
		fmt.Printf("%s: a %s with %v hp, at %v units a second\n", e.ID, e.Kind, e.HP, e.Velocity().Length())
	}
	// Output:
	// ada: a player with 100 hp, at 0 units a second
	// ada.1.0: a bolt with 0 hp, at 20 units a second
}
