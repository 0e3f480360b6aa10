package conformance

import (
	"encoding/hex"
	"testing"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
	"github.com/sametick/sametick/internal/wire"
)

// relayNumbers lists a state's floats: the root's 7, each body's 13 and each anchor's 7.
func relayNumbers(s *codec.State) (numbers []*float64) {
	add := func(parts ...[]float64) {
		for _, part := range parts {
			for i := range part {
				numbers = append(numbers, &part[i])
			}
		}
	}
	add(s.Root.Position[:], s.Root.Rotation[:])
	for i := range s.Bodies {
		b := &s.Bodies[i]
		add(b.Position[:], b.Rotation[:], b.Velocity[:], b.Spin[:])
	}
	for i := range s.Anchors {
		add(s.Anchors[i].Position[:], s.Anchors[i].Rotation[:])
	}
	return numbers
}

func relayBits(s *codec.State) (bits []f64) {
	for _, number := range relayNumbers(s) {
		bits = append(bits, f64(*number))
	}
	return bits
}

// moveActor changes a state as a frame would, by at most a size. With none, the bodies coast.
func moveActor(s *stream, state *codec.State, size float64, elapsed int) {
	for i := range state.Bodies {
		b := &state.Bodies[i]
		for axis, v := range b.Velocity {
			b.Position[axis] += float64(v*float64(elapsed)) / 1000
		}
		b.Disabled = size > 1 && s.word()%2 == 0
	}
	if size > 0 {
		state.Flags, state.Jumps = s.word(), uint8(s.word())
		for _, number := range relayNumbers(state) {
			*number += s.within(size)
		}
	}
}

func TestTheRelayCodecGivesTheVectors(t *testing.T) {
	type group struct {
		Words   []int32 `json:"words"`
		Encoded string  `json:"encoded"`
	}
	type vector struct {
		Bodies   int     `json:"bodies"`
		Anchors  int     `json:"anchors"`
		Full     bool    `json:"full"`
		Elapsed  int     `json:"elapsed"`
		State    []f64   `json:"state"`
		Flags    uint32  `json:"flags"`
		Jumps    uint8   `json:"jumps"`
		Disabled []bool  `json:"disabled"`
		Groups   []group `json:"groups"`
		Decoded  []f64   `json:"decoded"`
	}
	type change struct {
		size    float64
		elapsed int
	}
	var vectors []vector
	s := stream(1)
	many := []change{{2, 0}, {0, 0}, {0, 50}, {0.01, 200}, {0, 4500}, {40, 100}, {30_000, 150}, {0, 3000}}
	for _, c := range []struct {
		layout  codec.Layout
		changes []change
	}{{codec.Layout{}, many[:2]}, {codec.Layout{Bodies: 5, Anchors: 3}, many}, {codec.Layout{Bodies: 35, Anchors: 49}, []change{{2, 0}, {0.05, 50}}}} {
		state, groups := c.layout.NewState(), c.layout.Groups()
		bases := make([][]int32, len(groups))
		for step, change := range c.changes {
			moveActor(&s, state, change.size, change.elapsed)
			if err := c.layout.CheckState(state); err != nil {
				t.Fatal(err)
			}
			v := vector{Bodies: c.layout.Bodies, Anchors: c.layout.Anchors, Full: step == 0, Elapsed: change.elapsed,
				State: relayBits(state), Flags: state.Flags, Jumps: state.Jumps, Disabled: []bool{}}
			for _, b := range state.Bodies {
				v.Disabled = append(v.Disabled, b.Disabled)
			}
			decoded := c.layout.NewState()
			for i, g := range groups {
				var w wire.Writer
				words := make([]int32, g.Words())
				g.Quantise(state, words)
				g.Encode(&w, words, bases[i], change.elapsed)
				g.Dequantise(words, decoded)
				v.Groups, bases[i] = append(v.Groups, group{words, hex.EncodeToString(w.Bytes())}), words
			}
			v.Decoded = relayBits(decoded)
			vectors = append(vectors, v)
		}
	}
	checkVectors(t, "relay.json", vectors)
}
