package link

import "time"

const (
	// firstGuess stands in for the round trip until it has been measured.
	firstGuess = 250 * time.Millisecond
	// ackSlack covers the peer's timers.
	ackSlack = 20 * time.Millisecond
	// lossWeight is what one packet counts for in the measure of loss.
	lossWeight = 1.0 / 128
)

// roundTrip smooths its samples as TCP does.
type roundTrip struct {
	mean, deviation time.Duration
	measured        bool
}

func (t *roundTrip) add(sample time.Duration) {
	if !t.measured {
		*t = roundTrip{sample, sample / 4, true}
	}
	t.deviation += ((sample - t.mean).Abs() - t.deviation) / 4
	t.mean += (sample - t.mean) / 8
}

// number is that of the packet at an index of the flight.
func (l *Link) number(i int) int { return l.sent - l.flight.Len() + 1 + i }

// acknowledge takes the peer's word on what has reached it.
func (l *Link) acknowledge(now time.Duration, ack int, bitmap uint32, hold int) {
	for i := 0; i < l.flight.Len() && l.number(i) <= ack; i++ {
		p, behind := l.flight.At(i), ack-l.number(i)
		if p.delivered || behind > 0 && bitmap>>(behind-1)&1 == 0 {
			continue
		}
		p.delivered = true
		l.budget.delivered += p.size
		l.out.acknowledge(p.segments)
		l.settle(i, true)
		if behind == 0 && hold != holdMask {
			sample := max(0, now-p.at-time.Duration(hold)*holdUnit)
			l.trip.add(sample)
			l.budget.observe(now, p.at, sample, l.period)
		}
	}
	// A packet that was given up stays until no ack can name it, so that a round
	// trip which has suddenly grown is still measured.
	for l.flight.Len() > 0 && (l.flight.At(0).delivered || l.number(0) <= ack-ackWindow) {
		if l.loss -= l.loss * lossWeight; !l.flight.At(0).delivered {
			l.loss += lossWeight
			l.lossAt = now
			l.settle(0, false)
		}
		l.flight.Drop(1)
	}
}

// expire gives up the packets whose acks are overdue.
func (l *Link) expire(now time.Duration) {
	patience := firstGuess
	if l.trip.measured {
		patience = l.trip.mean + 4*l.trip.deviation
	}
	// A peer that is not sending holds an ack until the third packet after its last.
	patience += 3*l.period + ackSlack
	for i := 0; i < l.flight.Len() && now-l.flight.At(i).at > patience; i++ {
		l.settle(i, false)
	}
}

func (l *Link) settle(i int, delivered bool) {
	p := l.flight.At(i)
	if p.told {
		return
	}
	p.told = true
	if !delivered {
		l.out.resend(p.segments)
	}
	l.handler.Fate(l.number(i), delivered)
}
