package relay

import (
	"time"

	"github.com/sametick/sametick/internal/netcode/relay/codec"
)

// Guest is a peer's connection to one host.
type Guest struct {
	channel channel
	peer    *Peer
	self    *member // once welcomed
	feeds   []feed
	cursors [2]int // by kind: the group that is next
	slots   [MaxCapacity]*member
	ending  *Ending
}

func newGuest(now time.Duration, p *Peer, pipe Pipe) *Guest {
	g := &Guest{peer: p, feeds: make([]feed, len(p.groups))}
	g.channel.open(now, p.node, g, p.epoch, pipe)
	c := &p.config
	g.channel.queue(&message{kind: kindHello, protocol: Protocol, game: c.Game, mapName: c.Map, physics: c.Physics,
		layout: c.Layout, secret: p.secret, profile: p.profile})
	return g
}

// Receive takes a packet from the host. Once the peer has moved on, it is only counted.
func (g *Guest) Receive(now time.Duration, packet []byte) { g.channel.receive(now, packet) }

// Closed says that the transport has ended the connection.
func (g *Guest) Closed(now time.Duration) {
	g.end(now, ending(ReasonDropped, "the connection to the host was closed"))
	g.channel.close()
}

func (g *Guest) end(now time.Duration, why *Ending) {
	if g.ending == nil {
		g.ending = why
		g.peer.carry(now)
	}
}

func (g *Guest) leave(now time.Duration, why *Ending) {
	if g.ending == nil {
		g.end(now, why)
		g.channel.part(now, why)
	}
}

func (g *Guest) malformed() {
	g.leave(g.channel.now, ending(ReasonMalformed, "the host sent a message that makes no sense"))
}

func (g *Guest) message(m message) {
	p, now, welcomed := g.peer, g.channel.now, g.self != nil
	switch {
	case m.kind == kindGoodbye:
		why := m.ending
		if why.Reason == ReasonHostLeft && welcomed {
			p.forget(p.hostID, ReasonLeft)
		}
		g.end(now, &why)
		g.channel.acknowledgeGoodbye()
	case m.kind == kindWelcome && !welcomed:
		g.self = &member{Member: Member{Seat: m.seat}, generation: m.generation, actor: p.own}
		p.seat, p.hostID = m.seat, m.id
		p.forget(m.seat.ID, ReasonSuperseded)
	case m.kind == kindJoined && welcomed && m.seat.ID != p.seat.ID && m.seat.Slot != p.seat.Slot:
		g.vacate(m.seat.ID)
		if holder := g.slots[m.seat.Slot]; holder != nil {
			p.forget(holder.ID, ReasonSuperseded)
		}
		g.slots[m.seat.Slot] = p.meet(now, m.seat, m.generation, m.profile)
	case m.kind == kindLeft && welcomed:
		if g.vacate(m.id); m.ending.Reason == ReasonMoved {
			p.expect(now, m.id)
		} else {
			p.forget(m.id, m.ending.Reason)
		}
	case m.kind == kindData && welcomed:
		p.hear(m.id, m.data)
	default:
		p.stats.BadPackets++
		g.malformed()
	}
}

func (g *Guest) vacate(id int) {
	for slot, m := range g.slots {
		if m != nil && m.ID == id {
			g.slots[slot] = nil
		}
	}
}

func (g *Guest) source(slot, generation int) (*member, bool) {
	if slot < len(g.slots) && g.slots[slot] != nil && g.slots[slot].generation == generation {
		return g.slots[slot], true
	}
	return nil, true
}

func (g *Guest) flush(now time.Duration) {
	if g.channel.link.Silence(now) >= Timeout {
		g.end(now, ending(ReasonTimeout, "the host has been silent for %v", Timeout))
		g.channel.close()
	}
	if g.self != nil && g.ending == nil {
		g.upload(now, codec.Bodies)
		g.upload(now, codec.Anchors)
	}
	g.channel.flush(now)
}

// upload sends every capture, near the host or far, changed or not, since
// another guest may be close by. Groups take turns when the link is full.
func (g *Guest) upload(now time.Duration, kind codec.Kind) {
	c, start := &g.channel, g.cursors[kind]
	for step := range g.feeds {
		group := (start + step) % len(g.feeds)
		s, f := &g.self.actor.streams[group], &g.feeds[group]
		if s.Kind != kind || s.newest <= f.sent {
			continue
		}
		sent := c.clear(now) && c.put(now, g.self, group, f)
		if !sent && c.finish(now) > 0 {
			sent = c.clear(now) && c.put(now, g.self, group, f)
		}
		if sent {
			g.cursors[kind] = group + 1
		} else {
			c.hold(now, s, f)
		}
	}
	c.finish(now)
}
