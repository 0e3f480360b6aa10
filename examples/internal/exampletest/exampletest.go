// Package exampletest plays an example's module, with no sockets.
package exampletest

import (
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/script"
	"github.com/sametick/sametick/script/bot"
)

var patient = script.Options{Watchdog: time.Minute}

func load(tb testing.TB, files fs.FS, module string) *script.Program {
	tb.Helper()
	program, err := script.Load(files, module, patient)
	if err != nil {
		tb.Fatal(err)
	}
	return program
}

// PlayBots lets a project's bots play its room for a virtual time, and returns the room.
// It fails the test if the room or a bot has a fault.
func PlayBots(t *testing.T, files fs.FS, project string, bots int, length time.Duration) *Match {
	t.Helper()
	return PlayBotsOn(t, roomtest.Network{}, files, project, bots, length)
}

// PlayBotsOn is PlayBots on a network. As in dev, a bot under rollback sees only confirmed ticks.
func PlayBotsOn(t *testing.T, network roomtest.Network, files fs.FS, project string, bots int, length time.Duration) *Match {
	t.Helper()
	var log strings.Builder
	program, err := bot.Load(files, project+"/bot.ts", patient, slog.New(slog.NewTextHandler(&log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	game := load(t, files, project+"/room.ts")
	match := roomtest.New(t, game.New(), roomtest.Options{Seed: 1, NewGame: game.New, Network: network})
	for i := range bots {
		seat, err := match.Connect(client.Options{Name: fmt.Sprint("bot ", i+1), Simulate: client.ConfirmedOnly})
		if err != nil {
			t.Fatal(err)
		}
		seat.Bot = program.New()
	}
	if match.Run(length); log.Len() > 0 || len(match.Faults()) > 0 {
		t.Fatal(log.String(), match.Faults())
	}
	return &Match{Room: match.Room(), tb: t}
}

// Match is a room whose players each send one input a tick.
type Match struct {
	*room.Room
	tb    testing.TB
	frame room.Frame
}

// Open loads a module, and seats players whose ids are p0, p1 and so on.
func Open(tb testing.TB, files fs.FS, module string, players int) *Match {
	tb.Helper()
	r, err := room.New(load(tb, files, module).New(), room.Header{Seed: 1})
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
