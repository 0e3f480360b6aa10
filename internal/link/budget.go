package link

import (
	"math"
	"time"
)

const (
	// Rates are bytes a second.
	firstRate = 64 << 10
	minRate   = 4 << 10
	maxRate   = 512 << 10
	growth    = 1.15
	// burst is how much unspent time the budget saves up: one tick of the slowest room.
	burst = 100 * time.Millisecond
	// packetCost is what the layers below add to a packet, in bytes.
	packetCost = 48

	// round is the least time over which delay is judged. The lowest sample in it
	// counts, so jitter does not.
	round = 250 * time.Millisecond
	// tolerance is the delay above the path's own that counts as a queue.
	tolerance = 50 * time.Millisecond
	// draining is how far delay must fall in a round to show that a cut works.
	draining = 5 * time.Millisecond
	// futileCuts without a return to the path's own delay mean that the path has
	// grown longer, and there is no queue.
	futileCuts = 4

	unmeasured = time.Duration(math.MaxInt64)
)

// budget is a token bucket whose rate follows delay, and never loss.
type budget struct {
	rate     float64
	tokens   float64
	filledAt time.Duration

	base      time.Duration // the path's own round trip
	roundAt   time.Duration
	lowest    time.Duration // in this round
	previous  time.Duration // in the last one
	delivered int           // bytes, in this round
	limited   bool          // in this round
	pause     time.Duration // the longest between two of the peer's packets, in this round
	cutAt     time.Duration
	cuts      int
	uncut     float64 // the rate before those cuts
}

func newBudget(now time.Duration) budget {
	return budget{rate: firstRate, filledAt: now - burst, roundAt: now, cutAt: now, base: unmeasured, lowest: unmeasured}
}

func (b *budget) available(now time.Duration) int {
	if now > b.filledAt {
		const second = float64(time.Second)
		b.tokens = min(b.tokens+b.rate*float64(now-b.filledAt)/second, b.rate*float64(burst)/second)
		b.filledAt = now
	}
	return int(b.tokens)
}

// spend may run into debt, but not so far that traffic which cannot wait, such
// as inputs, shuts the reliable lane out for long.
func (b *budget) spend(bytes int) { b.tokens = max(b.tokens-float64(bytes), -minRate/2) }

// observe takes a round trip. Each end may leave a packet unread for a period. One
// that is busy, such as a page with slow frames, reads nothing for as long as it sends nothing.
func (b *budget) observe(now, sentAt, sample, period time.Duration) {
	b.base = min(b.base, sample)
	if sentAt < b.cutAt { // it cannot show what the cut did
		return
	}
	b.lowest = min(b.lowest, sample)
	elapsed := now - b.roundAt
	if elapsed < max(round, b.lowest) {
		return
	}
	switch queue := b.lowest - b.base - max(period, b.pause); {
	case queue < tolerance:
		if b.cuts = 0; b.limited {
			b.rate = min(b.rate*growth, maxRate)
		}
	case b.lowest < b.previous-draining: // or it is jitter, so the cuts still count
	case b.cuts == futileCuts:
		b.base, b.rate, b.cuts = b.lowest, b.uncut, 0
	default:
		if b.cuts == 0 {
			b.uncut = b.rate
		}
		// Below what the path delivered, by more for a longer queue.
		share := max(0.5, 0.85-queue.Seconds())
		b.rate = max(minRate, share*min(b.rate, float64(b.delivered)/elapsed.Seconds()))
		// The queue grew all through this round, so the cut is judged against its end.
		b.cutAt, b.lowest = now, sample
		b.cuts++
	}
	b.roundAt, b.previous, b.lowest, b.delivered, b.limited, b.pause = now, b.lowest, unmeasured, 0, false, 0
}
