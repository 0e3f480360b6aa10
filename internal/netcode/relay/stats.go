package relay

import (
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
)

// Stats are one end's figures. Package relay converts them to its Telemetry, which says what each means.
type Stats struct {
	Players                int
	RoundTrip              time.Duration
	Loss                   float64
	QueueTime              time.Duration
	BytesUp, BytesDown     int64
	PacketsUp, PacketsDown int64

	SendErrors, Drops, Stale, MissingBaselines, BadPackets, Spoofed, Refused, Foreign int

	// The rest are for whoever runs a Peer to fill in.
	UpKBps, DownKBps                     float64
	Epoch, Forwarded, Reconnects, Unread int
}

// Rates returns the kilobytes a second since figures that were taken some time earlier.
func (s Stats) Rates(earlier Stats, elapsed time.Duration) (up, down float64) {
	ms := milliseconds(elapsed)
	return float64(s.BytesUp-earlier.BytesUp) / ms, float64(s.BytesDown-earlier.BytesDown) / ms
}

func (s *Stats) include(c *channel) {
	if !c.closed {
		ping, _ := c.link.RoundTrip()
		wait, _ := c.pipe.Backlog()
		s.RoundTrip, s.Loss, s.QueueTime = max(s.RoundTrip, ping), max(s.Loss, c.link.Loss()), max(s.QueueTime, c.waited+wait)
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
