package relay

import (
	"cmp"
	"crypto/subtle"
	"slices"
	"time"
)

// mismatch says how a guest's game differs from the host's, if it does.
func (c *Config) mismatch(hello *message) *Ending {
	switch {
	case hello.protocol != Protocol:
		return ending(ReasonProtocol, "the host speaks protocol %d, and this player %d; both need the same release", Protocol, hello.protocol)
	case hello.game != c.Game:
		return ending(ReasonGame, "the lobby plays %q, and this player %q", c.Game, hello.game)
	case hello.mapName != c.Map:
		return ending(ReasonMap, "the lobby is on the map %q, and this player on %q", c.Map, hello.mapName)
	case hello.physics != c.Physics:
		return ending(ReasonPhysics, "the lobby has the physics %q, and this player %q", c.Physics, hello.physics)
	case hello.layout != c.Layout:
		return ending(ReasonPhysics, "the lobby's actors have %d bodies and %d anchors, and this player's %d and %d",
			c.Layout.Bodies, c.Layout.Anchors, hello.layout.Bodies, hello.layout.Anchors)
	}
	return nil
}

// Mismatch says how another game differs from this one, if it does.
func (c *Config) Mismatch(other Config) *Ending {
	return c.mismatch(&message{protocol: Protocol, game: other.Game, mapName: other.Map, physics: other.Physics, layout: other.Layout})
}

// admit seats a guest and introduces everyone, or says why not.
func (c *Conn) admit(now time.Duration, hello *message) *Ending {
	h, seat := c.host, c.seat
	if refusal := h.config.mismatch(hello); refusal != nil {
		return refusal
	}
	if seat == (Seat{}) {
		seat = h.choose(hello.secret)
	}
	if !seat.valid() || seat.Slot >= len(h.slots) {
		return ending(ReasonFull, "the lobby is full, with %d players", len(h.slots))
	}
	if h.self != nil && (seat.ID == h.self.ID || seat.Slot == h.self.Slot) {
		return ending(ReasonSuperseded, "that seat is the host's own")
	}
	h.makeWay(now, seat)
	hello.profile.Name = cmp.Or(c.name, hello.profile.Name)
	h.lastID = max(h.lastID, seat.ID)
	h.generations[seat.Slot] = (h.generations[seat.Slot] + 1) % (1 << generationBits)
	m := h.meet(now, seat, h.generations[seat.Slot], hello.profile)

	welcome := message{kind: kindWelcome, seat: seat, generation: m.generation}
	if h.self != nil {
		welcome.id = h.self.ID
	}
	c.channel.queue(&welcome)
	c.sources = make([]source, len(h.slots))
	for _, other := range h.slots {
		if other != nil {
			c.introduce(now, other)
		}
	}
	for _, other := range h.conns {
		if other.member != nil {
			other.introduce(now, m)
		}
	}
	c.member, h.slots[seat.Slot] = m, m
	return nil
}

// choose gives a seat in a direct game: the id that goes with the secret, and
// the slot that it still holds or else the lowest free. It gives none if all are taken.
func (h *Host) choose(secret string) Seat {
	seat := Seat{h.lastID + 1, slices.Index(h.slots, nil)}
	i := slices.IndexFunc(h.remembered, func(a acquaintance) bool {
		return subtle.ConstantTimeCompare([]byte(a.secret), []byte(secret)) == 1
	})
	switch {
	case i >= 0:
		seat.ID = h.remembered[i].id
		if c := h.connOf(seat.ID); c != nil {
			return c.member.Seat
		}
	case secret != "" && seat.Slot >= 0:
		if len(h.remembered) == maxRemembered {
			gone := slices.IndexFunc(h.remembered, func(a acquaintance) bool { return h.connOf(a.id) == nil })
			h.remembered = slices.Delete(h.remembered, gone, gone+1)
		}
		h.remembered = append(h.remembered, acquaintance{secret, seat.ID})
	}
	return seat
}

// makeWay ends the player's earlier connection, which nobody sees as a leave,
// and that of anyone whose slot the provider has given away.
func (h *Host) makeWay(now time.Duration, seat Seat) {
	if c := h.connOf(seat.ID); c != nil {
		c.vacate()
		c.channel.part(now, ending(ReasonSuperseded, "this player has joined again on another connection"))
	}
	if holder := h.slots[seat.Slot]; holder != nil {
		h.connOf(holder.ID).dismiss(now, ending(ReasonSuperseded, "the lobby has given this slot to another player"))
	}
}

func (c *Conn) introduce(now time.Duration, m *member) {
	feeds := make([]feed, len(m.actor.streams))
	for i := range feeds {
		feeds[i].turn = now - Expiry
	}
	mark := c.channel.queue(&message{kind: kindJoined, seat: m.Seat, generation: m.generation, profile: m.profile})
	c.sources[m.Slot] = source{m, mark, feeds}
}

// vacate frees the guest's slot, and stops their state from being forwarded.
func (c *Conn) vacate() {
	h, slot := c.host, c.member.Slot
	c.member, h.slots[slot] = nil, nil
	for _, other := range h.conns {
		if other.member != nil {
			other.sources[slot] = source{}
		}
	}
}

// unseat tells everyone that the guest has gone, if they had a seat.
func (c *Conn) unseat(reason Reason) {
	if c.member == nil {
		return
	}
	left := message{kind: kindLeft, id: c.member.ID, ending: Ending{Reason: reason}}
	if c.vacate(); reason == ReasonMoved {
		c.host.expect(c.channel.now, left.id)
	} else {
		c.host.forget(left.id, reason)
	}
	for _, other := range c.host.conns {
		if other.member != nil {
			other.channel.queue(&left)
		}
	}
}
