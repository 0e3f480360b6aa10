package link

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/wire"
)

// The reliable lane is a stream of messages, each after its length. The stream
// is cut into numbered segments as packets have room, so a long message is
// fragmented and short ones share a segment. A segment on the wire is its
// number, its length times two plus one if another follows, and its bytes.
const (
	segmentWindow = 64 // segments in flight
	segmentHeader = 4  // at most
	maxSegment    = 1024
	// minSegment keeps a tight budget from cutting the stream into crumbs.
	minSegment = 128
	// maxRepeat is how many bytes are sent again before they are known to be lost.
	maxRepeat = 256
	// keptBuffer is the most that an empty stream's buffer holds on to.
	keptBuffer = 16 << 10
)

// segmentSet names the segments of one packet: bit i is number first+i.
type segmentSet struct {
	first int
	mask  uint64
}

type segment struct {
	from, to  int // offsets in the stream
	acked     bool
	unsettled bool // lost, and not yet sent again
}

type outbox struct {
	stream []byte
	base   int // the offset of stream[0]
	head   int // where the oldest message that is not wholly acknowledged starts
	acked  int
	cut    int // how far the stream has been cut into segments

	segments ring.Queue[segment]
	first    int // the number of the oldest of them
	lost     int // bytes to send again
}

func (o *outbox) end() int { return o.base + len(o.stream) }

func (o *outbox) waiting() int { return o.lost + o.end() - o.cut }

func (o *outbox) ready() bool {
	return o.lost > 0 || o.cut < o.end() && o.segments.Len() < segmentWindow
}

func (o *outbox) queue(message []byte) int {
	o.stream = append(binary.AppendUvarint(o.stream, uint64(len(message))), message...)
	return o.end()
}

// write appends segments to a packet, up to a length: lost ones first, then a
// new one of about the size that the budget allows.
func (o *outbox) write(packet []byte, limit, allowed int) ([]byte, segmentSet) {
	set, lastLength := segmentSet{first: o.first}, -1
	put := func(i int) {
		if lastLength >= 0 {
			packet[lastLength] |= 1
		}
		s := o.segments.At(i)
		packet = binary.LittleEndian.AppendUint16(packet, uint16(o.first+i))
		lastLength = len(packet)
		packet = append(binary.AppendUvarint(packet, uint64(s.to-s.from)<<1), o.stream[s.from-o.base:s.to-o.base]...)
		set.mask |= 1 << i
		allowed -= s.to - s.from
	}
	for i := 0; o.lost > 0 && i < o.segments.Len(); i++ {
		if s := o.segments.At(i); s.unsettled && len(packet)+segmentHeader+s.to-s.from <= limit {
			s.unsettled = false
			o.lost -= s.to - s.from
			put(i)
		}
	}
	size := min(o.end()-o.cut, maxSegment, max(allowed, minSegment), limit-len(packet)-segmentHeader)
	if size > 0 && size >= min(o.end()-o.cut, minSegment) && o.segments.Len() < segmentWindow {
		o.segments.Push(segment{from: o.cut, to: o.cut + size})
		o.cut += size
		put(o.segments.Len() - 1)
	}
	return packet, set
}

// each visits the segments of a set that are still in flight.
func (o *outbox) each(set segmentSet, visit func(*segment)) {
	for mask := set.mask; mask != 0; mask &= mask - 1 {
		if i := set.first + bits.TrailingZeros64(mask) - o.first; i >= 0 && !o.segments.At(i).acked {
			visit(o.segments.At(i))
		}
	}
}

func (o *outbox) resend(set segmentSet) {
	o.each(set, func(s *segment) {
		if !s.unsettled {
			s.unsettled = true
			o.lost += s.to - s.from
		}
	})
}

// repeat treats the oldest segments in flight as lost.
func (o *outbox) repeat() {
	set := segmentSet{first: o.first}
	for i := 0; i < o.segments.Len() && o.segments.At(i).to-o.acked <= maxRepeat; i++ {
		set.mask |= 1 << i
	}
	o.resend(set)
}

func (o *outbox) acknowledge(set segmentSet) {
	if set.mask == 0 {
		return
	}
	o.each(set, func(s *segment) {
		if s.unsettled {
			o.lost -= s.to - s.from
		}
		s.acked, s.unsettled = true, false
	})
	for o.segments.Len() > 0 && o.segments.At(0).acked {
		o.acked = o.segments.At(0).to
		o.segments.Drop(1)
		o.first++
	}
	for o.head < o.acked {
		_, next := o.messageAt(o.head)
		if next > o.acked {
			break
		}
		o.head = next
	}
	if done := o.head - o.base; done >= len(o.stream)-done {
		o.stream, o.base = compact(o.stream, done), o.head
	}
}

// compact drops a buffer's first bytes, and lets go of a large one that is then empty.
func compact(buf []byte, done int) []byte {
	if done == len(buf) && cap(buf) > keptBuffer {
		return nil
	}
	return slices.Delete(buf, 0, done)
}

func (o *outbox) messageAt(offset int) (message []byte, next int) {
	length, size := binary.Uvarint(o.stream[offset-o.base:])
	next = offset + size + int(length)
	return o.stream[offset+size-o.base : next-o.base], next
}

func (o *outbox) undelivered() (messages [][]byte) {
	for offset := o.head; offset < o.end(); {
		var message []byte
		message, offset = o.messageAt(offset)
		messages = append(messages, message)
	}
	return messages
}

type inbox struct {
	next   int            // the segment that the stream needs next
	early  map[int][]byte // segments that overtook it
	stream []byte         // the start of a message
	limit  int
	broken bool
}

func nextSegment(buf []byte) (number int, data, rest []byte, more, ok bool) {
	if len(buf) < 2 {
		return 0, nil, nil, false, false
	}
	code, size := binary.Uvarint(buf[2:])
	if size <= 0 || code>>1 == 0 || code>>1 > uint64(len(buf)-2-size) {
		return 0, nil, nil, false, false
	}
	end := 2 + size + int(code>>1)
	return int(binary.LittleEndian.Uint16(buf)), buf[2+size : end], buf[end:], code&1 == 1, true
}

// receive takes a packet's segments, which parse has checked.
func (in *inbox) receive(segments []byte, handler Handler) error {
	for len(segments) > 0 && !in.broken {
		var low int
		var data []byte
		low, data, segments, _, _ = nextSegment(segments)
		switch number := wire.Expand(low, counterBits, in.next); {
		case number >= in.next+segmentWindow:
			return ErrMalformed
		case number > in.next:
			if in.early == nil {
				in.early = map[int][]byte{}
			}
			in.early[number] = slices.Clone(data)
		case number == in.next:
			for ; data != nil; data = in.early[in.next] {
				in.stream = append(in.stream, data...)
				delete(in.early, in.next)
				in.next++
			}
			in.deliver(handler)
		}
	}
	if in.broken {
		return ErrTooLong
	}
	return nil
}

func (in *inbox) deliver(handler Handler) {
	done := 0
	for {
		length, size := binary.Uvarint(in.stream[done:])
		if in.broken = size < 0 || length > uint64(in.limit); in.broken {
			return
		}
		end := done + size + int(length)
		if size == 0 || end > len(in.stream) {
			break
		}
		handler.Message(in.stream[done+size : end])
		done = end
	}
	in.stream = compact(in.stream, done)
}
