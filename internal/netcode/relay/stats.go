package relay

import (
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
)

// Stats are one end's figures. The counts run on from host to host.
type Stats struct {
	At      time.Duration
	Members int // this player included

	// The worst of the connections, now. A guest has only the one to its host.
	Ping time.Duration
	// Loss is the recent share of packets lost. A revision that a host skipped is not loss.
	Loss float64
	// QueueTime is how long the last state waited for the budgets, and would now wait in the transport.
	QueueTime time.Duration

	BytesUp, BytesDown     int64
	PacketsUp, PacketsDown int64
	SendErrors             int
	// Drops are states that a newer one replaced while they waited for the budgets or the transport.
	Drops int
	// Stale are states that came after a newer one, twice, or from a member who had left.
	Stale            int
	MissingBaselines int
	// Invalid are packets and messages that were cut off, malformed or out of range.
	Invalid int
	// Spoofed are states that a guest sent as another player.
	Spoofed int
	// Refused are this player's own states that were not finite, or out of range.
	Refused int
	// Foreign are packets of another epoch, or on a connection that has ended.
	Foreign int
}

// Rates returns the kilobytes a second since earlier figures.
func (s Stats) Rates(earlier Stats) (up, down float64) {
	elapsed := milliseconds(s.At - earlier.At)
	if elapsed <= 0 {
		return 0, 0
	}
	return float64(s.BytesUp-earlier.BytesUp) / elapsed, float64(s.BytesDown-earlier.BytesDown) / elapsed
}

func (n *node) statsAt(now time.Duration) Stats {
	s := n.stats
	s.At, s.Members = now, len(n.others)
	return s
}

func (s *Stats) include(c *channel) {
	if !c.closed {
		ping, _ := c.link.RoundTrip()
		wait, _ := c.pipe.Backlog()
		s.Ping, s.Loss, s.QueueTime = max(s.Ping, ping), max(s.Loss, c.link.Loss()), max(s.QueueTime, c.waited+wait)
	}
}

// Decoded is one revision of one group, just as it arrived. It is valid during the call.
type Decoded struct {
	ID int
	codec.Group
	// Stamp is when it was captured, from the making of its owner's Peer.
	Stamp time.Duration
	// Late says that a newer revision came first.
	Late  bool
	Words []int32
}

// Observe has each revision shown to a function, for measuring.
func (n *node) Observe(observe func(Decoded)) { n.observe = observe }
