package relay

import (
	"slices"
	"time"
)

const (
	// maxWaiting is how many connections may be open without a seat.
	maxWaiting = 2 * MaxCapacity
	// maxRemembered is how many players a direct game knows again by their secrets.
	maxRemembered = 256
	// budgetBurst is how much unspent time a budget saves up, as a share of a second.
	budgetBurst = 10
)

// Host admits guests, and forwards their states and messages, for one epoch.
type Host struct {
	*node
	epoch int
	self  *member // nil on a server

	conns       []*Conn
	slots       []*member
	generations []int
	lastID      int
	remembered  []acquaintance

	budget bucket
	turns  [passes]int // the connection that each pass served last
	ending *Ending
}

type acquaintance struct {
	secret string
	id     int
}

// NewHost returns a host that has no actor of its own, as a server is.
func NewHost(now time.Duration, config Config, epoch int) (*Host, error) {
	n, err := newNode(config)
	if err != nil {
		return nil, err
	}
	return newHost(now, n, epoch, nil), nil
}

func newHost(now time.Duration, n *node, epoch int, self *member) *Host {
	c := &n.config
	h := &Host{node: n, epoch: epoch, self: self, slots: make([]*member, c.Capacity), generations: make([]int, c.Capacity),
		budget: newBucket(now, c.HostRate, c.HostRate/budgetBurst+1)}
	if self != nil {
		h.slots[self.Slot], h.lastID = self, self.ID
	}
	for _, m := range n.others {
		h.lastID = max(h.lastID, m.ID)
	}
	return h
}

// Accept opens a connection to a guest. The seat is the one that the lobby's
// provider vouches for; in a direct game it is zero, and the host chooses.
func (h *Host) Accept(now time.Duration, pipe Pipe, seat Seat) *Conn {
	c := &Conn{host: h, seat: seat, openedAt: now,
		budget: newBucket(now, h.config.LinkRate, h.config.LinkRate/budgetBurst+1), allowance: newBucket(now, messageRate, floodBurst)}
	c.channel.open(now, h.node, c, h.epoch, pipe)
	if h.ending != nil {
		c.channel.close()
		return c
	}
	if len(h.conns) >= len(h.slots)+maxWaiting {
		oldest := slices.IndexFunc(h.conns, func(c *Conn) bool { return c.member == nil })
		h.conns[oldest].channel.close()
		h.conns = slices.Delete(h.conns, oldest, oldest+1)
	}
	h.conns = append(h.conns, c)
	return c
}

// Remove ends a guest's connection, as when they are kicked or the provider says that they have gone.
func (h *Host) Remove(now time.Duration, id int, reason Reason) {
	if c := h.connOf(id); c != nil {
		c.dismiss(now, ending(reason, "the host removed this player"))
	} else {
		h.forget(id, reason)
	}
}

// Close says goodbye to every guest. Go on until Done.
func (h *Host) Close(now time.Duration) {
	if h.self == nil {
		h.close(now, ending(ReasonHostLeft, "the server has closed the lobby"))
	} else {
		h.close(now, ending(ReasonHostLeft, "the host left"))
	}
}

func (h *Host) close(now time.Duration, why *Ending) {
	if h.ending != nil {
		return
	}
	h.ending = why
	for _, c := range h.conns {
		if c.member = nil; !c.channel.parting {
			c.channel.part(now, why)
		}
	}
}

// abandon closes without waiting.
func (h *Host) abandon(now time.Duration, why *Ending) {
	h.close(now, why)
	for _, c := range h.conns {
		c.channel.flush(now)
		c.channel.close()
	}
	h.conns = nil
}

// Done says that the host has closed, and so have all its pipes.
func (h *Host) Done() bool { return h.ending != nil && len(h.conns) == 0 }

// Flush forwards what is due, and notices timeouts.
func (h *Host) Flush(now time.Duration) {
	h.giveUpCarried(now)
	for _, c := range h.conns {
		c.watch(now)
	}
	h.forward(now)
	for _, c := range h.conns {
		c.channel.flush(now)
	}
	h.conns = slices.DeleteFunc(h.conns, func(c *Conn) bool { return c.channel.closed })
}

// Stats returns the figures so far.
func (h *Host) Stats() Stats {
	s := h.stats
	if s.Players = len(h.others); h.self != nil {
		s.Players++
	}
	for _, c := range h.conns {
		if c.member != nil {
			s.include(&c.channel)
		}
	}
	return s
}

func (h *Host) connOf(id int) *Conn {
	for _, c := range h.conns {
		if c.member != nil && c.member.ID == id {
			return c
		}
	}
	return nil
}

// route passes a game's message on under its true sender's id.
func (h *Host) route(from, to int, data []byte) {
	wants := func(m *member) bool { return m != nil && m.ID != from && (to == Everyone || to == m.ID) }
	if wants(h.self) {
		h.hear(from, data)
	}
	encoded := (&message{kind: kindData, id: from, data: data}).encode(&h.lane)
	for _, c := range h.conns {
		if wants(c.member) {
			c.channel.link.Queue(encoded)
		}
	}
}

// Conn is a host's connection to one guest.
type Conn struct {
	channel  channel
	host     *Host
	seat     Seat   // from the provider
	name     string // from the provider, in place of their own
	openedAt time.Duration
	member   *member // while they hold a seat

	allowance bucket // for their messages
	budget    bucket // for the state that they are sent
	sources   []source
	cursors   [passes]int // the feed that each pass served last
	starving  bool        // anchors have been held back
}

// Rename has the guest known by a name that the provider vouches for, whatever their hello says. An empty one does nothing.
func (c *Conn) Rename(name string) { c.name = name }

// Describe gives the guest's name, if they hold a seat, and the state of their link.
func (c *Conn) Describe() (name string, ping time.Duration, loss float64) {
	if c.member == nil {
		return "", 0, 0
	}
	var s Stats
	s.include(&c.channel)
	return c.member.Name, s.RoundTrip, s.Loss
}

// Receive takes a packet from the guest.
func (c *Conn) Receive(now time.Duration, packet []byte) { c.channel.receive(now, packet) }

// Closed says that the transport has ended the connection.
func (c *Conn) Closed() {
	c.unseat(ReasonDropped)
	c.channel.close()
}

func (c *Conn) dismiss(now time.Duration, why *Ending) {
	c.unseat(why.Reason)
	c.channel.part(now, why)
}

func (c *Conn) watch(now time.Duration) {
	switch link := c.channel.link; {
	case c.channel.parting:
	case link.Silence(now) >= Timeout || c.member == nil && now-c.openedAt >= Timeout:
		c.dismiss(now, ending(ReasonTimeout, "the host heard nothing of use for %v", Timeout))
	case link.Backlog() > maxBacklog:
		c.dismiss(now, ending(ReasonBacklog, "the connection is too slow for the lobby's messages"))
	}
}

func (c *Conn) malformed() {
	c.dismiss(c.channel.now, ending(ReasonMalformed, "the guest sent a message that makes no sense"))
}

func (c *Conn) message(m message) {
	switch now := c.channel.now; {
	case m.kind == kindHello && c.member == nil:
		if refusal := c.admit(now, &m); refusal != nil {
			c.dismiss(now, refusal)
		}
	case m.kind == kindGoodbye:
		reason := ReasonLeft
		if m.ending.Reason == ReasonMoved {
			reason = ReasonMoved
		}
		c.unseat(reason)
		c.channel.acknowledgeGoodbye()
	case m.kind != kindData || c.member == nil:
		c.host.stats.BadPackets++
		c.malformed()
	case c.allowance.allows(now, m.data):
		c.host.route(c.member.ID, m.id, m.data)
	default:
		c.dismiss(now, ending(ReasonFlood, "the player sent more than %d bytes of messages a second", messageRate))
	}
}

// source lets a guest publish only as themselves.
func (c *Conn) source(slot, generation int) (*member, bool) {
	m := c.member
	return m, m != nil && m.Slot == slot && m.generation == generation
}
