//go:build !race

// One goroutine plays these matches, so the race detector would only slow them. room.test.ts has the rules.
package platformer_test

import (
	"os"
	"testing"
	"time"

	"github.com/sametick/sametick/examples/internal/exampletest"
	"github.com/sametick/sametick/roomtest"
)

func TestBotsFinishARaceOnAGoodNetworkAndOnABadOne(t *testing.T) {
	for _, network := range []roomtest.Network{{}, {Latency: 75 * time.Millisecond, Jitter: 10 * time.Millisecond}} {
		m := exampletest.PlayBotsOn(t, network, os.DirFS(".."), "platformer", 2, 42*time.Second)
		// The two first places are worth 5 and 3.
		if a, b := m.Find("p1"), m.Find("p2"); a.Int("points")*b.Int("points") != 15 {
			t.Errorf("at a latency of %v the bots are at %v and %v, with %d and %d points", network.Latency, a.X, b.X, a.Int("points"), b.Int("points"))
		}
	}
}
