package script_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

// patient keeps a slow machine from meeting the watchdog before the budget.
var patient = script.Options{Steps: 50_000, Watchdog: time.Minute}

// module starts its members on line 2.
func module(members string) string {
	return "import { defineRoom } from 'sametick/module'; export default defineRoom({ contract: 1,\n" + members + "\n});"
}

func load(source string, options script.Options) (*script.Program, error) {
	return script.Load(fstest.MapFS{"room.ts": {Data: []byte(source)}}, "room.ts", options)
}

func mustLoad(t *testing.T, source string, options script.Options) *script.Program {
	t.Helper()
	program, err := load(source, options)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func open(t *testing.T, program *script.Program) *room.Room {
	t.Helper()
	r, err := room.New(program.New(), room.Header{ID: "r1", Code: "CODE", Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Release)
	return r
}

func play(t *testing.T, members string) *room.Room {
	t.Helper()
	return open(t, mustLoad(t, module(members), patient))
}

func thinned(cases map[string]string) map[string]string {
	for i, key := range slices.Sorted(maps.Keys(cases)) {
		if i%thinning != 0 {
			delete(cases, key)
		}
	}
	return cases
}

func joins(ids ...string) *room.Frame {
	frame := &room.Frame{}
	for _, id := range ids {
		frame.Joins = append(frame.Joins, room.Join{ID: id, Name: "Zoë"})
	}
	return frame
}

func data(json string) (d room.Data) {
	if err := d.UnmarshalJSON([]byte(json)); err != nil {
		panic(err)
	}
	return d
}

func asJSON(d room.Data) string {
	text, _ := d.MarshalJSON()
	return string(text)
}

// logs steps a room, and wants these lines and no fault.
func logs(t *testing.T, r *room.Room, frame *room.Frame, want ...string) *room.Outcome {
	t.Helper()
	out := r.Step(frame)
	if got := strings.Join(out.Logs, "\n"); len(out.Faults) > 0 || got != strings.Join(want, "\n") {
		t.Errorf("tick %d has the faults %v, and logged\n%s\nwant\n%s", out.Tick, out.Faults, got, strings.Join(want, "\n"))
	}
	return out
}

func says(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%.600v\nlacks %q", fmt.Sprint(got), part)
		}
	}
}
