// Package scenetest holds a Go scene to the results of a script's.
package scenetest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/behavior"
	"github.com/sametick/sametick/room"
)

// Pair is two rooms that are given the same frames.
type Pair struct {
	t          *testing.T
	Go, Script *room.Room
}

// Open opens both.
func Open(t *testing.T, inGo, inScript room.Game, header room.Header) Pair {
	t.Helper()
	open := func(game room.Game) *room.Room {
		r, err := room.New(game, header)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(r.Release)
		return r
	}
	return Pair{t, open(inGo), open(inScript)}
}

// Step fails the test at a fault, or unless both rooms then have the same entities, players,
// shared data, events, reports and logs. It returns the Go room's outcome.
func (p Pair) Step(frame *room.Frame) *room.Outcome {
	p.t.Helper()
	out := p.Go.Step(frame)
	got, want := p.describe(p.Go, out), p.describe(p.Script, p.Script.Step(frame))
	got, want = append(got, "nothing more"), append(want, "nothing more")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			p.t.Fatalf("at tick %d Go has\n%s\nand the script\n%s", out.Tick, got[i], want[i])
		}
	}
	return out
}

func (p Pair) describe(r *room.Room, out *room.Outcome) (lines []string) {
	p.t.Helper()
	if len(out.Faults) > 0 {
		p.t.Fatal(out.Faults)
	}
	r.Each(func(e *room.Entity) {
		line := fmt.Sprint(e.ID(), " ", e.Kind, " ", e.Owner, " ", e.Data, e.Position(), e.Velocity(), e.Yaw, e.Pitch, e.Duck, e.MState, e.HP, e.Flags, e.Epoch)
		for _, f := range r.Config().Fields {
			line += fmt.Sprint(" ", e.Float(f.Name))
		}
		lines = append(lines, line)
	})
	for _, player := range r.Players() {
		lines = append(lines, fmt.Sprint(player.ID, player.Frozen, player.Viewpoint))
	}
	// A script may spell out what Go leaves out, such as an empty text. Neither may have a member that the type lacks.
	var shared behavior.Shared
	if err := r.Shared().DecodeStrict(&shared); err != nil {
		p.t.Fatal(err)
	}
	encoded, err := room.DataOf(shared)
	if err != nil {
		p.t.Fatal(err)
	}
	lines = append(lines, p.sorted(encoded))
	for _, e := range out.Events {
		if e.Type == room.RestartEvent {
			e.Data = nil // no client is sent it
		}
		lines = append(lines, strings.Join(append([]string{e.Type, e.Source, p.sorted(e.Data)}, e.To...), " "))
	}
	for _, report := range out.Reports {
		lines = append(lines, report.Name+p.sorted(report.Data))
	}
	return slices.Concat(lines, out.Logs)
}

// sorted is JSON with its members in order.
func (p Pair) sorted(data room.Data) string {
	var plain any
	if err := data.Decode(&plain); err != nil {
		p.t.Fatal(err)
	}
	text, err := json.Marshal(plain)
	if err != nil {
		p.t.Fatal(err)
	}
	return string(text)
}
