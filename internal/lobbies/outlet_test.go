package lobbies

import (
	"testing"
	"time"

	"github.com/sametick/sametick/internal/transport"
)

func TestPressureOnAnyWayHoldsStateBackAndIsCounted(t *testing.T) {
	for name, c := range map[string]struct {
		host     string
		walled   bool
		pressure transport.Pressure
	}{
		"direct":        {ByPlayer, false, transport.Pressure{Full: true, Failures: 3}},
		"forwarded":     {ByPlayer, true, transport.Pressure{Wait: time.Second, Failures: 3}},
		"at the server": {ByServer, false, transport.Pressure{Full: true, Failures: 3}},
	} {
		t.Run(name, func(t *testing.T) {
			k := newTown(t, c.host, 2)
			k.join("ann").walled = c.walled
			bo := k.join("bo")
			k.run(2 * time.Second)
			press := func(p transport.Pressure) {
				for _, w := range k.wires {
					w.pressure = p
				}
			}
			press(c.pressure)
			k.run(200 * time.Millisecond)
			for _, p := range k.players {
				before := p.Stats()
				k.run(3 * time.Second)
				after := p.Stats()
				// The link's heartbeats go on, and 60 revisions of bodies do not.
				if packets := after.PacketsUp - before.PacketsUp; packets > 15 || after.Drops < before.Drops+59 || after.SendErrors != 3 || after.QueueTime < c.pressure.Wait {
					t.Errorf("%s sent %d packets, and has %+v", p.name, packets, after)
				}
			}
			if c.host == ByServer && k.lobby.host.Stats().SendErrors != 6 {
				t.Errorf("the server has %+v", k.lobby.host.Stats())
			}
			press(transport.Pressure{Failures: 3})
			since := k.now - 50*time.Millisecond
			k.within(500*time.Millisecond, "they see each other", func() bool { return k.seeSince(since) })
			k.heard(bo, "+ann")
		})
	}
}
