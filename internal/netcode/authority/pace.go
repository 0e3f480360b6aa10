package authority

import (
	"time"

	"github.com/sametick/sametick/internal/netcode"
)

const (
	// How much faster or slower than the tick inputs may be made, as shares.
	hurryRate = 0.05
	easeRate  = 0.1
	// nudge is how much earlier one late input makes the rest, in ticks.
	nudge = 0.5
	// calmSeconds is how long the server's queue must stay too long before it is shortened.
	calmSeconds = 2
)

// pace decides when inputs are made. It steers them to reach the server just
// early enough that its queue does not run dry.
type pace struct {
	tickHz int
	// phase is how far the frame is from the last input toward the next, from 0 to 1.
	phase float64
	debt  float64 // ticks still to gain; negative to lose
	// judgeFrom is the first input that shows the effect of the last change.
	judgeFrom      int
	reports, least int
}

// due returns how many inputs a frame should make. Sent is the last one made.
func (p *pace) due(elapsed time.Duration, sent int) int {
	ticks := elapsed.Seconds() * float64(p.tickHz)
	if elapsed > netcode.LongestFrame {
		ticks = 1
	}
	if p.debt != 0 {
		paid := min(max(p.debt, -easeRate*ticks), hurryRate*ticks)
		ticks, p.debt, p.judgeFrom = ticks+paid, p.debt-paid, sent+1
	}
	p.phase += ticks
	count := int(p.phase)
	p.phase -= float64(count)
	return count
}

// report takes the server's word on how many ticks early the inputs come.
func (p *pace) report(applied, slack int) {
	if p.debt != 0 || applied < p.judgeFrom {
		p.reports = 0
		return
	}
	if p.reports++; p.reports == 1 || slack < p.least {
		p.least = slack
	}
	switch {
	case slack < 0:
		p.debt = nudge
	case p.reports >= calmSeconds*p.tickHz:
		p.debt, p.reports = min(0, nudge-float64(p.least)), 0
	}
}
