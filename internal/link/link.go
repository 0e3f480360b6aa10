// Package link is the reliability layer over any datagram pipe. It carries two
// lanes: the sync lane is never resent, and its sender hears each packet's fate;
// the reliable lane is ordered and exactly-once. It measures round trip and
// loss, and sets a budget that shrinks when delay grows.
//
// A link has no clock or socket. It takes bytes and a monotonic time, and
// returns bytes.
package link

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/internal/wire"
)

// A packet is a sequence number, an ack and a byte of flags; then, as the flags
// say, an ack bitmap and reliable segments; then the sync payload.
const (
	headerSize  = 5
	bitmapSize  = 4
	counterBits = 16

	hasBitmap   = 0x80 // without it, all of the packets that it would cover arrived
	hasSegments = 0x40
	holdMask    = 0x3f // how long the ack was held; all ones is too long to say
	holdUnit    = 2 * time.Millisecond

	ackWindow  = 32
	seenWindow = 64  // a packet overtaken by more cannot be told from a duplicate
	maxFlight  = 512 // unanswered packets that are remembered

	// MaxSync is the largest sync payload.
	MaxSync = transport.MaxPacket - headerSize - bitmapSize

	// Heartbeat is the longest that a link stays quiet.
	Heartbeat = 500 * time.Millisecond
	// lossMemory is how long one loss makes a lossless pipe count as lossy.
	lossMemory = 10 * time.Second
)

// ErrMalformed is a packet that was dropped unread. The link goes on.
var ErrMalformed = errors.New("link: malformed packet")

// ErrTooLong is a reliable message past the limit. The link cannot go on.
var ErrTooLong = errors.New("link: a reliable message is too long")

// Handler is the layer above a link.
type Handler interface {
	// Message is the next message of the reliable lane, valid during the call.
	Message(message []byte)
	// Sync is a sync payload, valid during the call. If it cannot be used, false
	// leaves its packet unacknowledged, so that the sender counts it as lost.
	Sync(payload []byte) bool
	// Fate tells, once, what became of a packet that was sent. One given up for
	// lost may still arrive.
	Fate(packet int, delivered bool)
}

// Options set a link up.
type Options struct {
	// Period is how often the two ends send and read while all is well.
	Period time.Duration
	// MaxMessage is the longest reliable message that is accepted, in bytes.
	MaxMessage int
	// Start is where both ends begin every counter.
	Start int
}

// Link is one end.
type Link struct {
	handler Handler
	period  time.Duration

	sent     int // the number of the last packet
	flight   ring.Queue[sentPacket]
	lastSent time.Duration
	lossy    bool
	lossAt   time.Duration
	loss     float64

	newest   int    // the highest packet accepted
	seen     uint64 // bit i is packet newest-1-i
	newestAt time.Duration
	heardAt  time.Duration
	unacked  int // packets accepted since the last one sent
	owesAck  bool

	out    outbox
	in     inbox
	trip   roundTrip
	budget budget
}

type sentPacket struct {
	at        time.Duration
	size      int
	segments  segmentSet
	told      bool // its fate has gone to the handler
	delivered bool
}

// New returns a link whose peer counts as heard just now.
func New(now time.Duration, handler Handler, o Options) *Link {
	l := &Link{
		handler: handler, period: o.Period,
		sent: o.Start, newest: o.Start, seen: math.MaxUint64,
		lastSent: now - Heartbeat, newestAt: now - Heartbeat, lossAt: now - lossMemory, heardAt: now,
		out: outbox{first: o.Start}, in: inbox{next: o.Start, limit: o.MaxMessage},
		budget: newBudget(now),
	}
	l.flight.Reserve(8)
	l.out.segments.Reserve(8)
	return l
}

// Warm adds what a packet in or out reads.
func (l *Link) Warm(s *warm.Set) {
	warm.Add(s, l)
	l.flight.Warm(s, 1)
}

// SetPeriod corrects Options.Period, for an end that learns it over the link.
func (l *Link) SetPeriod(period time.Duration) { l.period = period }

// Reconnect says that the link now runs over another pipe, on which nothing is in flight.
func (l *Link) Reconnect(now time.Duration) {
	for i := range l.flight.Len() {
		l.settle(i, false)
	}
	l.flight.Clear()
	l.lastSent, l.heardAt, l.budget = now-Heartbeat, now, newBudget(now)
}

// SetLossy says whether the pipe loses packets as a matter of course.
func (l *Link) SetLossy(lossy bool) { l.lossy = lossy }

// Lossy says whether it pays to repeat what matters before a loss is known.
func (l *Link) Lossy(now time.Duration) bool { return l.lossy || now-l.lossAt < lossMemory }

// Silence is how long the peer has not been heard.
func (l *Link) Silence(now time.Duration) time.Duration { return now - l.heardAt }

// Loss is the recent share of sent packets that never arrived.
func (l *Link) Loss() float64 { return l.loss }

// RoundTrip is the smoothed round trip and its mean deviation.
func (l *Link) RoundTrip() (mean, deviation time.Duration) { return l.trip.mean, l.trip.deviation }

// Queue adds a message to the reliable lane. It has arrived once Delivered
// reaches the mark that is returned. The caller bounds the Backlog.
func (l *Link) Queue(message []byte) (mark int) { return l.out.queue(message) }

// Repeat has the next packet carry the oldest few bytes of the reliable lane that
// are not acknowledged, so that a loss delays them by a packet and not by a timeout.
func (l *Link) Repeat() { l.out.repeat() }

// Delivered is how far the peer has acknowledged the reliable lane.
func (l *Link) Delivered() int { return l.out.acked }

// Backlog is the bytes of the reliable lane that are not acknowledged.
func (l *Link) Backlog() int { return l.out.end() - l.out.acked }

// Undelivered returns the messages that are not wholly acknowledged, in order.
func (l *Link) Undelivered() [][]byte { return l.out.undelivered() }

// Allowance is how many bytes of sync payload the budget has for now, once the
// reliable lane has its share. It may be 0 or less.
func (l *Link) Allowance(now time.Duration) int {
	available := l.budget.available(now)
	return available - min(l.out.waiting(), available/2) - packetCost
}

// Limited says that the sender had more to send than its allowance.
func (l *Link) Limited() { l.budget.limited = true }

// Due says whether a packet should go now even without a sync payload: for the
// reliable lane, as an ack that has waited too long, or as a heartbeat.
func (l *Link) Due(now time.Duration) bool {
	l.expire(now)
	quiet := now - l.lastSent
	if quiet >= Heartbeat || l.owesAck && (quiet > 2*l.period || l.unacked >= ackWindow/2) {
		return true
	}
	if !l.out.ready() {
		return false
	}
	if l.budget.available(now) <= 0 {
		l.Limited()
		return false
	}
	return true
}

// Send builds the next packet in buf, which has room for transport.MaxPacket
// bytes: the sync payload, and what fits of the reliable lane.
func (l *Link) Send(now time.Duration, buf, sync []byte) (packet []byte, number int) {
	if l.flight.Len() == maxFlight {
		l.settle(0, false)
		l.flight.Drop(1)
	}
	l.sent++
	packet = binary.LittleEndian.AppendUint16(buf[:0], uint16(l.sent))
	packet = binary.LittleEndian.AppendUint16(packet, uint16(l.newest))
	packet = append(packet, byte(min(max(0, now-l.newestAt)/holdUnit, holdMask)))
	if bitmap := uint32(l.seen); bitmap != math.MaxUint32 {
		packet[headerSize-1] |= hasBitmap
		packet = binary.LittleEndian.AppendUint32(packet, bitmap)
	}
	var segments segmentSet
	if available := l.budget.available(now); available > 0 && l.out.ready() {
		packet, segments = l.out.write(packet, transport.MaxPacket-len(sync), available-len(sync))
	}
	if segments.mask != 0 {
		packet[headerSize-1] |= hasSegments
	}
	packet = append(packet, sync...)
	l.flight.Push(sentPacket{at: now, size: len(packet) + packetCost, segments: segments})
	l.budget.spend(len(packet) + packetCost)
	l.lastSent, l.unacked, l.owesAck = now, 0, false
	return packet, l.sent
}

// Receive takes a packet from the pipe, and calls the handler with what is new in it.
func (l *Link) Receive(now time.Duration, packet []byte) error {
	h, segments, sync, ok := parse(packet)
	number, ack := wire.Expand(h.number, counterBits, l.newest), wire.Expand(h.ack, counterBits, l.sent)
	if !ok || ack > l.sent {
		return ErrMalformed
	}
	if behind := l.newest - number; behind == 0 || behind > seenWindow || behind > 0 && l.seen>>(behind-1)&1 == 1 {
		return nil
	}
	l.budget.pause, l.heardAt = max(l.budget.pause, now-l.heardAt), now
	l.acknowledge(now, ack, h.bitmap, h.hold)
	if err := l.in.receive(segments, l.handler); err != nil {
		return err
	}
	if len(sync) == 0 || l.handler.Sync(sync) {
		l.accept(now, number)
		// An ack of a bare ack would go back and forth for ever.
		l.owesAck = l.owesAck || len(sync) > 0 || len(segments) > 0
	}
	return nil
}

type header struct {
	number, ack, hold int
	bitmap            uint32
}

func parse(packet []byte) (h header, segments, sync []byte, ok bool) {
	if len(packet) < headerSize || len(packet) > transport.MaxPacket {
		return h, nil, nil, false
	}
	flags, rest := packet[headerSize-1], packet[headerSize:]
	h = header{int(binary.LittleEndian.Uint16(packet)), int(binary.LittleEndian.Uint16(packet[2:])), int(flags & holdMask), math.MaxUint32}
	if flags&hasBitmap != 0 {
		if len(rest) < bitmapSize {
			return h, nil, nil, false
		}
		h.bitmap, rest = binary.LittleEndian.Uint32(rest), rest[bitmapSize:]
	}
	sync = rest
	for more := flags&hasSegments != 0; more; {
		if _, _, sync, more, ok = nextSegment(sync); !ok {
			return h, nil, nil, false
		}
	}
	return h, rest[:len(rest)-len(sync)], sync, true
}

func (l *Link) accept(now time.Duration, number int) {
	l.unacked++
	if ahead := number - l.newest; ahead > 0 {
		l.seen = l.seen<<ahead | 1<<(ahead-1)
		l.newest, l.newestAt = number, now
	} else {
		l.seen |= 1 << (-ahead - 1)
	}
}
