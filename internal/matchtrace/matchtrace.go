// Package matchtrace plays a module under rollback on seeded frames, and writes down
// what each tick gave. The SDK's room is held to that.
package matchtrace

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// Trace is a match. Its bytes are hex.
type Trace struct {
	Seed    uint64 `json:"seed"`
	Options string `json:"options"`
	Ticks   []Tick `json:"ticks"`
	// Hash is the last tick's.
	Hash string `json:"hash"`
}

// Tick is a frame, and what came of it.
type Tick struct {
	Frame frame  `json:"frame"`
	Hash  string `json:"hash"`
	// Told is the hash of Lines, joined by line ends.
	Told string `json:"told"`
	// Lines has the events, leaves, reports and faults.
	Lines    []string `json:"lines,omitempty"`
	Snapshot string   `json:"snapshot,omitempty"`
}

// Play steps a game until it closes, which it is told to at the last tick. The options are JSON.
func Play(game room.Game, seed uint64, ticks int, options string) (Trace, error) {
	header := room.Header{ID: "r1", Code: "CODE", Seed: seed, Sync: room.Rollback}
	if err := header.Options.UnmarshalJSON([]byte(options)); err != nil {
		return Trace{}, err
	}
	r, err := room.New(game, header)
	if err != nil {
		return Trace{}, err
	}
	defer r.Release()
	trace := Trace{Seed: seed, Options: hex.EncodeToString(header.Options)}
	dealer := dealer{random: rand.New(rand.NewPCG(seed, 0)), axes: r.Config().Inputs, held: map[string]room.Input{}}
	for out := (&room.Outcome{}); !out.Closed; {
		dealt := dealer.deal(slices.Clone(out.Players))
		dealt.Close = r.Tick()+1 == ticks
		out = r.Step(&dealt)
		snapshot, err := r.Snapshot()
		if err != nil {
			return trace, fmt.Errorf("tick %d: %w", out.Tick, err)
		}
		lines := linesOf(out)
		trace.Hash = digest(snapshot)
		trace.Ticks = append(trace.Ticks, Tick{frameOf(&dealt, dealer.axes), trace.Hash, digest([]byte(strings.Join(lines, "\n"))), lines, hex.EncodeToString(snapshot)})
	}
	return trace, nil
}

// Brief leaves out what only serves to explain a difference.
func (t Trace) Brief() Trace {
	t.Ticks = slices.Clone(t.Ticks)
	for i := range t.Ticks {
		t.Ticks[i].Lines, t.Ticks[i].Snapshot = nil, ""
	}
	return t
}

func digest(data []byte) string { return fmt.Sprintf("%016x", value.Hash(data)) }

func linesOf(out *room.Outcome) (lines []string) {
	for _, e := range out.Events {
		lines = append(lines, fmt.Sprintf("event %s from %s to %s: %x", e.Type, e.Source, strings.Join(e.To, ","), []byte(e.Data)))
	}
	for _, l := range out.Leaves {
		lines = append(lines, fmt.Sprintf("leave %s %s: %s", l.Player, l.Reason, l.Message))
	}
	for _, r := range out.Reports {
		lines = append(lines, fmt.Sprintf("report %d %s: %x", r.Number, r.Name, []byte(r.Data)))
	}
	for _, f := range out.Faults {
		lines = append(lines, fmt.Sprintf("fault in %s by %s: %s", f.Hook, f.Player, f.Message))
	}
	return append(lines, fmt.Sprintf("closed %t, faulted %t", out.Closed, out.Faulted))
}
