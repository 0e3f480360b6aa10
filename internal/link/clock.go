package link

import (
	"math"
	"time"

	"github.com/sametick/sametick/internal/ring"
)

// Times in a Clock are seconds.
const (
	clockSamples = 128
	// A change of path shows as samples that all lie this far above the earliest,
	// for this long; or as one that lies as far below it.
	stepSize = 0.05
	stepTime = 0.75
	// The estimate slides by at most this share of the time that passes. An error
	// too large to slide away in a second or so is jumped.
	slideRate = 0.1
	jumpSize  = 0.12
	maxJitter = 0.4
)

// Clock estimates the server's tick from the ticks that its packets carry, on
// the client's own monotonic clock.
type Clock struct {
	tickHz float64
	// transits are the recent times of arrival less the tick's time. They all hold
	// the same unknown offset between the two clocks.
	transits ring.Queue[float64]
	lateFrom float64 // when a run of late samples began
	lateRun  int

	earliest, jitter float64
	offset, oneWay   float64 // the sliding estimates
	slidAt           float64
	started          bool
}

// NewClock returns a clock for a room of this rate.
func NewClock(tickHz int) Clock { return Clock{tickHz: float64(tickHz)} }

// Observe notes that a tick's packet has arrived.
func (c *Clock) Observe(now time.Duration, tick int) {
	at := now.Seconds()
	transit := at - float64(tick)/c.tickHz
	switch {
	case transit < c.earliest-stepSize-c.jitter:
		c.transits.Clear()
		c.lateRun = 0
	case transit < c.earliest+stepSize:
		c.lateRun = 0
	case c.lateRun == 0:
		c.lateFrom, c.lateRun = at, 1
	default:
		if c.lateRun++; at-c.lateFrom > stepTime {
			c.transits.Drop(max(0, c.transits.Len()-c.lateRun/2))
			c.lateRun = 0
		}
	}
	if c.transits.Len() == clockSamples {
		c.transits.Drop(1)
	}
	c.transits.Push(transit)
	c.summarise()
}

// summarise finds the earliest transit, and the 99th percentile above it, which
// among this many samples is the second latest.
func (c *Clock) summarise() {
	c.earliest = math.Inf(1)
	latest, second := math.Inf(-1), math.Inf(-1)
	for i := range c.transits.Len() {
		transit := *c.transits.At(i)
		if transit < c.earliest {
			c.earliest = transit
		}
		if transit > latest {
			latest, second = transit, latest
		} else if transit > second {
			second = transit
		}
	}
	c.jitter = min(max(0, second-c.earliest), maxJitter)
}

// Jitter is the 99th percentile of how much later than the earliest a packet arrives.
func (c *Clock) Jitter() time.Duration { return time.Duration(c.jitter * float64(time.Second)) }

// Read returns the newest tick that should have arrived by now, and the tick that
// the server is at. They run smoothly unless the path or a clock has jumped.
func (c *Clock) Read(now, roundTrip time.Duration) (arrived, present float64) {
	at := now.Seconds()
	// The mean round trip holds the mean jitter of both ways, and the offset none.
	oneWay := max(0, roundTrip.Seconds()-c.jitter) / 2
	most := slideRate * max(0, at-c.slidAt)
	if !c.started || math.Abs(c.earliest-c.offset) > jumpSize {
		c.offset, c.started = c.earliest, true
	}
	if math.Abs(oneWay-c.oneWay) > jumpSize {
		c.oneWay = oneWay
	}
	c.offset, c.oneWay, c.slidAt = Slide(c.offset, c.earliest, most), Slide(c.oneWay, oneWay, most), at
	return (at - c.offset) * c.tickHz, (at - c.offset + c.oneWay) * c.tickHz
}

// Slide moves a value toward a target by at most a step.
func Slide(value, target, step float64) float64 { return value + min(max(target-value, -step), step) }
