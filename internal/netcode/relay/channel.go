package relay

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode/relay/codec"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/wire"
)

const (
	// A packet is the low byte of its epoch, its length, and a packet of the link.
	prefixSize = 3
	maxPayload = link.MaxSync - headroom - prefixSize

	// refreshPeriod is how often a group is sent in full.
	refreshPeriod = 5 * time.Second
	// maxPipeBacklog is the transport's queue beyond which state waits here, where newer can replace it.
	maxPipeBacklog = 20 * time.Millisecond
	maxAge         = 1<<16 - 1 // milliseconds
)

// feed is how far one recipient has one stream.
type feed struct {
	sent, acked int
	refreshAt   time.Duration
	// held is a revision that was due but could not go, and heldAt is since when one has been.
	held   int
	heldAt time.Duration
	// turn is when the last revision was due, and sentAt is when it went.
	turn, sentAt time.Duration
}

type sentRecord struct {
	packet, revision int
	feed             *feed // nil once its fate is known
}

// side is the part of a connection that differs between guest and host.
type side interface {
	message(m message)
	// source returns the member whose records these are. Without one they are
	// stepped over if ok, and otherwise the packet is refused.
	source(slot, generation int) (m *member, ok bool)
	malformed()
}

// channel is either end of one connection: the link, and the records on its sync lane.
type channel struct {
	node  *node
	side  side
	link  *link.Link
	pipe  Pipe
	epoch int
	now   time.Duration // of the packet being read

	sent   int // the number of the last packet
	flight ring.Queue[sentRecord]
	waited time.Duration

	parting bool // a goodbye has been said or heard
	closeAt time.Duration
	closed  bool
}

func (c *channel) open(now time.Duration, n *node, s side, epoch int, pipe Pipe) {
	*c = channel{node: n, side: s, pipe: pipe, epoch: epoch, sent: n.config.Start}
	c.link = link.New(now, c, link.Options{Period: BodyPeriod, MaxMessage: maxLaneMessage, Start: n.config.Start})
}

func (c *channel) queue(m *message) (mark int) { return c.link.Queue(m.encode(&c.node.lane)) }

// part says goodbye, and closes once that has arrived or has had its time.
func (c *channel) part(now time.Duration, why *Ending) {
	c.queue(&message{kind: kindGoodbye, ending: *why})
	c.parting, c.closeAt = true, now+linger
}

// acknowledgeGoodbye closes at the next flush.
func (c *channel) acknowledgeGoodbye() { c.parting, c.closeAt = true, c.now }

func (c *channel) close() {
	if !c.closed {
		c.closed, c.parting = true, true
		c.pipe.Close()
	}
}

// flush sends what the link has waiting.
func (c *channel) flush(now time.Duration) {
	for !c.closed && c.link.Due(now) {
		c.send(now, nil)
	}
	if !c.closed && c.parting && (c.link.Backlog() == 0 || now >= c.closeAt) {
		c.send(now, nil)
		c.close()
	}
}

func (c *channel) send(now time.Duration, payload []byte) (size int) {
	n, padding := c.node, 0
	// The link fills a transport's whole packet with messages. Padding, cut off
	// again below, keeps it to our smaller one.
	if c.link.Backlog() > 0 {
		padding = headroom + prefixSize
		payload = append(n.padded[:0], payload...)[:len(payload)+padding]
	}
	packet, number := c.link.Send(now, n.packet[prefixSize:], payload)
	packet, c.sent = n.packet[:prefixSize+len(packet)-padding], number
	packet[0] = byte(c.epoch)
	binary.LittleEndian.PutUint16(packet[1:], uint16(len(packet)))
	if c.pipe.Send(packet) != nil {
		n.stats.SendErrors++
	} else {
		n.stats.PacketsUp++
		n.stats.BytesUp += int64(len(packet))
	}
	return len(packet)
}

// clear says whether the link and the transport have room for state.
func (c *channel) clear(now time.Duration) bool {
	if c.link.Allowance(now) <= 0 {
		c.link.Limited()
		return false
	}
	wait, full := c.pipe.Backlog()
	return !full && wait <= maxPipeBacklog
}

// hold notes that a stream's newest revision is due, and has to wait.
func (c *channel) hold(now time.Duration, s *stream, f *feed) {
	if f.held == 0 {
		f.heldAt = now
	} else if f.held != s.newest {
		c.node.stats.Drops++
	}
	f.held = s.newest
}

// put adds a group's newest revision to the packet being built, if it fits.
func (c *channel) put(now time.Duration, m *member, group int, f *feed) bool {
	w, s := &c.node.payload, &m.actor.streams[group]
	start, baseline := w.Len(), f.acked
	if now >= f.refreshAt {
		baseline = 0
	}
	w.Bool(true)
	w.Uint(m.Slot)
	w.Low(m.generation, generationBits)
	w.Uint(group)
	w.Uint(int(min(m.actor.age(now, s.latest())+0.5, maxAge)))
	if s.write(w, baseline); w.Len() >= 8*maxPayload {
		w.Truncate(start)
		return false
	}
	if baseline == 0 {
		f.refreshAt = now + refreshPeriod
	}
	c.hold(now, s, f)
	c.waited, f.held, f.sent, f.sentAt = now-f.heldAt, 0, s.newest, now
	c.flight.Push(sentRecord{c.sent + 1, s.newest, f})
	return true
}

// finish sends the packet being built, if it has any record, and returns its size.
func (c *channel) finish(now time.Duration) int {
	w := &c.node.payload
	if w.Len() == 0 {
		return 0
	}
	w.Bool(false)
	size := c.send(now, w.Bytes())
	w.Truncate(0)
	return size
}

// Fate moves baselines up, and has a lost revision sent again if none has followed it.
func (c *channel) Fate(packet int, delivered bool) {
	for i := 0; i < c.flight.Len() && c.flight.At(i).packet <= packet; i++ {
		r := c.flight.At(i)
		if r.packet != packet {
			continue
		}
		if f := r.feed; delivered {
			f.acked = max(f.acked, r.revision)
		} else if f.sent == r.revision {
			f.sent, f.sentAt = f.acked, f.sentAt-Expiry
		}
		r.feed = nil
	}
	for c.flight.Len() > 0 && c.flight.At(0).feed == nil {
		c.flight.Drop(1)
	}
}

func (c *channel) receive(now time.Duration, packet []byte) {
	stats := &c.node.stats
	stats.PacketsDown++
	stats.BytesDown += int64(len(packet))
	switch {
	case len(packet) < prefixSize || int(binary.LittleEndian.Uint16(packet[1:])) != len(packet):
		stats.BadPackets++
	case c.closed || packet[0] != byte(c.epoch):
		stats.Foreign++
	default:
		c.now = now
		if err := c.link.Receive(now, packet[prefixSize:]); err != nil {
			if stats.BadPackets++; errors.Is(err, link.ErrTooLong) && !c.parting {
				c.side.malformed()
			}
		}
	}
}

// Message takes a message of the reliable lane.
func (c *channel) Message(buf []byte) {
	if c.parting {
		return
	}
	switch m, ok := decodeMessage(buf); {
	case !ok:
		c.node.stats.BadPackets++
		c.side.malformed()
	case m.kind <= kindData:
		c.side.message(m)
	}
}

// Sync takes a packet's records. It is acknowledged only if each may serve as a baseline.
func (c *channel) Sync(payload []byte) bool {
	if c.parting {
		return true
	}
	n, r, usable := c.node, wire.NewReader(payload), true
	for r.Bool() {
		slot, generation, group, age, u := r.Uint(), r.Low(generationBits), r.Uint(), r.Uint(), readUpdate(&r)
		if !r.OK() || group >= len(n.groups) || age > maxAge {
			r.Fail()
			break
		}
		m, ok := c.side.source(slot, generation)
		if !ok {
			n.stats.Spoofed++
			return false
		}
		words := n.words[:n.groups[group].Words()]
		if m == nil {
			n.groups[group].Decode(&r, words, nil, 0)
			n.stats.Stale++
			continue
		}
		s := &m.actor.streams[group]
		previous := s.latest().stampOrZero()
		switch got, result := s.read(&r, u, words); result {
		case newer, late:
			c.arrived(m, s, got, previous, age)
		case repeated, forgotten:
			n.stats.Stale++
			usable = usable && result == repeated
		case baseless:
			n.stats.MissingBaselines++
			usable = false
		case invalid:
			r.Fail()
		}
	}
	if !r.Done() {
		n.stats.BadPackets++
	}
	return usable && r.Done()
}

func (r *revision) stampOrZero() int {
	if r == nil {
		return 0
	}
	return r.stamp
}

// arrived learns its owner's clock from a revision that was this old when it was sent.
func (c *channel) arrived(m *member, s *stream, r *revision, previous, age int) {
	a, isLate := m.actor, r.number != s.newest
	if isLate {
		c.node.stats.Stale++
	} else {
		trip, _ := c.link.RoundTrip()
		transit := milliseconds(c.now) - float64(r.stamp)
		a.offset.add(transit - milliseconds(trip)/2 - float64(age))
		if s.First == 0 {
			a.playheads[s.Kind].note(transit, r.stamp-previous, s.changed == r.number)
		}
		if s.Kind == codec.Bodies && float64(age) < milliseconds(Expiry) {
			a.heardAt = c.now
		}
	}
	if c.node.observe != nil {
		c.node.observe(Decoded{m.ID, s.Group, time.Duration(r.stamp) * time.Millisecond, isLate, r.words})
	}
}
