package relay

import (
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
)

// The tiers, in metres between the nearest parts of two actors.
const (
	nearRange   = 30
	middleRange = 100
)

const (
	// idleAfter is how many milliseconds state stays the same before it is idle, so that a pause is not.
	idleAfter = 2000
	// idlePeriod is how often a recipient is sent idle state that it already has, but for nearby bodies.
	idlePeriod = time.Second
	// starvedAfter is how long bodies may keep anchors waiting.
	starvedAfter = time.Second
)

// The passes of a flush, in the order in which they draw on the budgets.
const (
	passStarved = iota
	passBodies
	passAnchors
	passes
)

// source is one member's state on its way to one guest.
type source struct {
	member *member
	// mark is where the reliable lane introduces them. No state goes before that has arrived.
	mark  int
	feeds []feed
}

// period is the time between revisions at a distance. Nearby, each goes as it arrives.
func period(kind codec.Kind, distance float64) time.Duration {
	switch {
	case distance <= nearRange:
		return 0
	case distance <= middleRange && kind == codec.Bodies:
		return time.Second / 10
	case distance <= middleRange:
		return time.Second / 4
	case kind == codec.Bodies:
		return time.Second / 2
	}
	return time.Second
}

// forward gives the guests a packet each in turn, until none has any due or the
// budget is spent. The next flush goes on from there.
func (h *Host) forward(now time.Duration) {
	for pass := range passes {
		for unserved, at := 0, h.turns[pass]; unserved < len(h.conns); unserved++ {
			at = (at + 1) % len(h.conns)
			if c := h.conns[at]; c.member != nil && c.serve(now, pass) {
				unserved, h.turns[pass] = -1, at
			}
		}
	}
}

// serve sends the guest one packet of what is due in a pass, if the budgets allow.
// Nothing is queued: whatever is newest when its turn comes is what goes.
func (c *Conn) serve(now time.Duration, pass int) bool {
	kind := codec.Anchors
	switch {
	case pass == passStarved && !c.starving:
		return false
	case pass == passBodies:
		kind = codec.Bodies
	case pass == passAnchors:
		c.starving = false
	}
	groups, delivered := c.host.groups, c.channel.link.Delivered()
	slot, group := c.cursors[pass]/len(groups), c.cursors[pass]%len(groups)
	asked, open := false, false
	for range len(c.sources) * len(groups) {
		if group++; group == len(groups) {
			if slot, group = slot+1, 0; slot == len(c.sources) {
				slot = 0
			}
		}
		from := &c.sources[slot]
		if groups[group].Kind != kind || from.member == nil || from.mark > delivered {
			continue
		}
		s, f := &from.member.actor.streams[group], &from.feeds[group]
		if s.newest <= f.sent || pass == passStarved && (f.held == 0 || now-f.heldAt < starvedAfter) {
			continue
		}
		every, due := c.due(now, from.member.actor, s, f)
		if !due {
			continue
		}
		if !asked {
			asked, open = true, c.host.budget.available(now) > 0 && c.budget.available(now) > 0 && c.channel.clear(now)
		}
		if !open {
			c.channel.hold(now, s, f)
			c.starving = c.starving || kind == codec.Anchors
			continue
		}
		if !c.channel.put(now, from.member, group, f) {
			break
		}
		f.turn, c.cursors[pass] = nextTurn(now, f.turn, every), slot*len(groups)+group
	}
	size := c.channel.finish(now)
	c.budget.spend(size)
	c.host.budget.spend(size)
	return size > 0
}

// due says whether the guest should have a stream's newest revision now, and at what period.
func (c *Conn) due(now time.Duration, a *actor, s *stream, f *feed) (every time.Duration, due bool) {
	every = period(s.Kind, apart(a.locate(), c.member.actor.locate()))
	idle := f.acked >= s.changed && s.latest().stamp-s.changedAt >= idleAfter && (every > 0 || s.Kind == codec.Anchors)
	return every, now >= f.turn+every && (!idle || now-f.sentAt >= idlePeriod)
}
