package rollback

import "time"

const (
	// A small error of the clock is made up by running this much faster or slower, and a large lead by running at half speed.
	hurryRate, easeRate, brakeRate = 0.05, 0.1, 0.5
	// nudge is the least by which a late input makes the rest earlier, in ticks.
	nudge = 0.5

	// In seconds:
	largeError = 0.1  // a lag of more is jumped
	calm       = 2    // how long inputs must stay too early before the clock eases
	brief      = 0.25 // the same for a large error, and how long the clock runs on without news
	maxLead    = 2.5
)

// report is the worst that the host has said of the inputs since the last frame.
type report struct {
	input, early int
	has          bool
}

func (r *report) add(input, early int) {
	if !r.has || early < r.early {
		*r = report{input, early, true}
	}
}

// pace is the clock by which inputs are made. It leads the host by just enough for them to arrive in time.
type pace struct {
	tickHz int
	// clock is the tick of the newest input, and how far it is toward the next. It never goes back.
	clock float64
	lead  float64 // over the newest tick heard, as of when all was well
	debt  float64 // ticks still to gain; negative to lose
	rate  float64 // at which they are
	// judgeFrom is the first input that shows the effect of the last change. From
	// that of since on, none has been less early than least.
	judgeFrom, since, least int
	judged                  bool // any has been
}

func (p *pace) ticks(seconds float64) float64 { return seconds * float64(p.tickHz) }

func (p *pace) large() float64 { return max(2, p.ticks(largeError)) }

func (p *pace) changed() { p.judgeFrom, p.since = int(p.clock)+1, 0 }

// advance moves the clock on. It stays near its lead, so it waits for a host that is silent, and catches up with it at once.
func (p *pace) advance(elapsed, roundTrip time.Duration, heard int) {
	ticks := p.ticks(elapsed.Seconds())
	if p.debt != 0 {
		paid := min(max(p.debt, -p.rate*ticks), p.rate*ticks)
		ticks, p.debt, p.lead = ticks+paid, p.debt-paid, p.lead+paid
		p.changed()
	}
	tolerance := p.large()
	if !p.judged {
		p.lead, tolerance = min(p.ticks(roundTrip.Seconds())+2, p.ticks(maxLead)), 2
	}
	usual := float64(heard) + p.lead
	if p.clock = max(p.clock, min(p.clock+ticks, usual+p.ticks(brief))); p.clock < usual-tolerance {
		p.clock = usual
		p.changed()
	}
}

// steer takes word of how many ticks early an input was.
func (p *pace) steer(input, early, heard int) {
	if p.debt != 0 || input < p.judgeFrom {
		return
	}
	if p.since == 0 {
		p.since, p.least = input, early
	}
	p.least, p.judged = min(p.least, early), true
	switch watched, least := float64(input-p.since), float64(p.least); {
	case least < -p.large():
		p.clock = max(p.clock, min(p.clock-least, float64(heard)+p.ticks(maxLead)))
		p.changed()
	case least < 0:
		p.debt, p.rate = max(nudge, -least/2), hurryRate
	case least > p.large() && watched >= p.ticks(brief):
		p.debt, p.rate = nudge-least, brakeRate
	case watched >= p.ticks(calm):
		p.debt, p.rate, p.since = min(0, nudge-least), easeRate, 0
	case float64(early) > p.large() && least <= p.large(): // a large lead is timed from its start
		p.since, p.least = input, early
	}
	p.lead = min(p.clock-float64(heard), p.ticks(maxLead))
}

// keepPace moves the clock on. Besides the host's word, it keeps the picture ahead of the
// confirmed room, which is all that paces a spectator.
func (c *Client) keepPace(elapsed time.Duration) {
	t := &c.Telemetry
	t.RoundTrip, _ = c.Link.RoundTrip()
	t.Jitter, t.Loss = c.arrival.Jitter(), c.Link.Loss()
	if c.Welcome.Spectator {
		c.pace.advance(elapsed, 0, c.heard)
		c.report.add(int(c.pace.clock), maxTick)
	} else {
		c.pace.advance(elapsed, t.RoundTrip, c.heard)
	}
	if r := c.report; r.has {
		c.pace.steer(r.input, min(r.early, int(c.pace.clock)-c.inputDelay()-c.heard-1), c.heard)
	}
	c.report = report{}
}

func (c *Client) inputDelay() int {
	if c.confirmed == nil || c.Welcome.Spectator {
		return 0
	}
	return c.confirmed.Config().Rollback.InputDelay
}
