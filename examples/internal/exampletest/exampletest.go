// Package exampletest steps an example's module in a room, with no network.
package exampletest

import (
	"fmt"
	"io/fs"
	"testing"
	"time"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script"
)

// Match is a room whose players each send one input a tick.
type Match struct {
	*room.Room
	tb    testing.TB
	frame room.Frame
}

// Open loads a module, and seats players whose ids are p0, p1 and so on.
func Open(tb testing.TB, files fs.FS, module string, seed uint64, players int) *Match {
	tb.Helper()
	program, err := script.Load(files, module, script.Options{Watchdog: time.Minute})
	if err != nil {
		tb.Fatal(err)
	}
	r, err := room.New(program.New(), room.Header{Seed: seed})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(r.Release)
	m := &Match{Room: r, tb: tb}
	for i := range players {
		id := fmt.Sprint("p", i)
		m.frame.Joins = append(m.frame.Joins, room.Join{ID: id})
		m.frame.Turns = append(m.frame.Turns, room.Turn{Player: id, Inputs: make([]room.Input, 1)})
	}
	m.Play()
	m.frame.Joins = nil
	return m
}

// Input is what a player holds from the next tick on.
func (m *Match) Input(player int) *room.Input { return &m.frame.Turns[player].Inputs[0] }

// Play steps one tick, and fails the test on a fault.
func (m *Match) Play() *room.Outcome {
	for i := range m.frame.Turns {
		m.Input(i).Seq++
	}
	out := m.Step(&m.frame)
	if len(out.Faults) > 0 {
		m.tb.Fatalf("tick %d: %v", out.Tick, out.Faults)
	}
	return out
}

// Wait plays so many ticks, and counts their events by type.
func (m *Match) Wait(ticks int) map[string]int {
	heard := map[string]int{}
	for range ticks {
		for _, event := range m.Play().Events {
			heard[event.Type]++
		}
	}
	return heard
}

// Find returns an entity, or the zero value if there is none.
func (m *Match) Find(id string) room.EntityState {
	for _, e := range m.Entities() {
		if e.ID == id {
			return e
		}
	}
	return room.EntityState{}
}

// Read decodes the shared data.
func (m *Match) Read(target any) {
	if err := m.Shared().Decode(target); err != nil {
		m.tb.Fatal(err)
	}
}
