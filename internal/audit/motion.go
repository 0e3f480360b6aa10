package audit

import (
	"math"

	"github.com/sametick/sametick/internal/netcode/relay"
)

// Motion is what the peers do.
type Motion interface {
	Layout() relay.Layout
	// At fills a state with a peer's actor after some seconds, before the peers are spread out.
	At(peer int, seconds float64, state *relay.State)
}

// Synthetic moves every body and anchor all the time.
type Synthetic struct{}

// Layout is that of a skater and a board.
func (Synthetic) Layout() relay.Layout { return relay.Layout{Bodies: 33, Anchors: 30} }

// At is the same for every peer.
func (Synthetic) At(_ int, t float64, state *relay.State) {
	aboutY := func(angle float64) relay.Quat { return relay.Quat{1: math.Sin(angle / 2), 3: math.Cos(angle / 2)} }
	state.Root = relay.Pose{Position: relay.Vec{3 * t}, Rotation: aboutY(0.2 * t)}
	for i := range state.Bodies {
		k := float64(i)
		sin, cos := math.Sincos(3*t + k)
		state.Bodies[i] = relay.Body{
			Pose:     relay.Pose{Position: relay.Vec{3*t + 0.2*sin, 0.03 * k, 0.1 * cos}, Rotation: aboutY(0.1 * (3*t + k))},
			Velocity: relay.Vec{3 + cos, 0, sin}, Spin: relay.Vec{0, cos, 0},
		}
	}
	for i := range state.Anchors {
		k := float64(i)
		state.Anchors[i] = relay.Pose{Position: relay.Vec{0, 0.03 * k, 0.1 * math.Sin(3*t+k)}, Rotation: aboutY(t + k)}
	}
}
