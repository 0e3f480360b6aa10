// Command print writes a module's bundle and traces of it as JSON, for the SDK's tests.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"
	"time"

	"github.com/sametick/sametick/internal/matchtrace"
	"github.com/sametick/sametick/script"
)

func main() {
	matches := flag.Uint64("matches", 1, "how many to play, each from its own seed")
	ticks := flag.Int("ticks", 100, "the most in a match")
	options := flag.String("options", "{}", "the room's, as JSON")
	flag.Parse()
	program, err := script.LoadFile(flag.Arg(0), script.Options{Watchdog: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	var traces []matchtrace.Trace
	for seed := range *matches {
		trace, err := matchtrace.Play(program.New(), seed<<33|seed, *ticks, *options)
		if err != nil {
			log.Fatal(err)
		}
		traces = append(traces, trace)
	}
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"code": program.Code(), "traces": traces}); err != nil {
		log.Fatal(err)
	}
}
