//go:build !race

package match_test

import (
	"testing"
	"time"
)

func TestTheArenaStaysWithinItsBytes(t *testing.T) {
	const seconds = 60
	for _, way := range []struct {
		name                     string
		lossy                    bool
		overheadDown, overheadUp int // bytes a packet
		mostDown, mostUp         int // bytes a player-second
	}{{"WebSocket", false, 2, 6, 2400, 600}, {"UDP", true, 19, 22, 3200, 1300}} {
		for _, roundTrip := range []time.Duration{0, 100 * time.Millisecond} {
			b := newBout(t, roundTrip, way.lossy)
			total := func() (down, up int) {
				for _, p := range b.bots {
					down += p.down.bytes + p.down.packets*way.overheadDown
					up += p.up.bytes + p.up.packets*way.overheadUp
				}
				return down, up
			}
			downBefore, upBefore := total()
			b.run(seconds * tickHz)
			down, up := total()
			down, up = (down-downBefore)/(players*seconds), (up-upBefore)/(players*seconds)
			t.Logf("%s at %v: %d bytes down and %d up a player-second", way.name, roundTrip, down, up)
			// The limits are for loopback; the longer trip is reported.
			if roundTrip == 0 && (down > way.mostDown || up > way.mostUp) {
				t.Errorf("the limits are %d and %d", way.mostDown, way.mostUp)
			}
			if got := b.bots[0].session.Telemetry(); got.InputsApplied < seconds*tickHz || got.States < seconds*tickHz || got.Events < seconds {
				t.Errorf("the workload was not played in full: %+v", got)
			}
		}
	}
}
