package script_test

import (
	"fmt"
	"testing/fstest"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

func Example() {
	files := fstest.MapFS{"room.ts": {Data: []byte(`
		import { defineRoom } from "sametick/module";

		export default defineRoom({
			contract: 1,
			onJoin(ctx, player) {
				console.log(player.name, "takes seat", player.seat);
			},
		});
	`)}}
	program, err := script.Load(files, "room.ts", script.Options{})
	if err != nil {
		panic(err)
	}
	r, err := room.New(program.New(), room.Header{})
	if err != nil {
		panic(err)
	}
	defer r.Release()
	fmt.Println(r.Step(&room.Frame{Joins: []room.Join{{ID: "a", Name: "Ada"}}}).Logs)
	// Output: [Ada takes seat 1]
}
