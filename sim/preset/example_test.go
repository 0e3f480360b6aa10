package preset_test

import (
	"fmt"
	"log"

	"github.com/sametick/sametick/sim/preset"
)

// A body runs along +x for one second, at 30 ticks a second.
func Example() {
	topdown, err := preset.New("topdown", preset.Params{"speed": 7.5})
	if err != nil {
		log.Fatal(err)
	}
	body := preset.Body{Cap: 1}
	for range 30 {
		topdown.Step(&body, preset.Input{MoveX: 1}, 1.0/30)
	}
	fmt.Println(body.X, body.Y)
	// Output: 7.5 0
}
