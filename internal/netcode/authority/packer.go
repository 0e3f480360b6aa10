package authority

import (
	"slices"
	"time"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/wire"
)

const (
	// maxRecordBits is the longest record on the sync lane. It leaves room for the longest header.
	maxRecordBits = 704 * 8
	// prefixBits is about what precedes a record's fields.
	prefixBits = 24
	endBits    = 1 + opBits
	// minLaned long records may be on the lane whatever its backlog, so that nothing starves them.
	minLaned = 8
	// maxParting is how many removals may be unacknowledged before new entities
	// wait. Each holds a handle, so a client that never answers would take them all.
	maxParting = 4096
	// shortTickSpan is how recent an ack must be for sixteen bits to name a tick.
	shortTickSpan = 1 << (tickBits - 2)
)

// packer writes state packets. A room's peers share one.
type packer struct {
	w       wire.Writer
	buf     [transport.MaxPacket]byte
	message []byte
	handles []int
	long    []int // handles whose records wait for the reliable lane
	records []record
	overdue []record
	claims  []claim

	// Of the packet being written:
	feed       *feed
	lastHandle int
	lastAge    int
	lastMask   uint32
	kinds      uint64
}

// record is a handle's news.
type record struct {
	handle  int
	removal bool
	// lean says that it leaves out data that has changed, so that it can be no baseline.
	lean bool
	encoding
}

func (r *record) bits() int { return prefixBits + r.to - r.from }

// header is what a state packet says of the client's inputs.
type header struct {
	applied, slack int
	// fresh says that the client has its body as of this tick, once it has this packet.
	fresh bool
	// complete says that no other entity has changed, as far as it has not been sent before.
	complete bool
}

// sendState sends a peer this tick's packets: one with all the news if that
// fits, and otherwise as many as the budget allows, the most overdue news first.
func (k *packer) sendState(now time.Duration, p *Peer) {
	f, l := p.feed, p.Link
	k.feed = f
	f.laneReached(l.Delivered())
	allowance := l.Allowance(now)
	if allowance <= 0 {
		l.Limited()
		return
	}
	h := header{applied: p.inputs.applied(), slack: p.inputs.slack(), fresh: true, complete: true}
	k.handles = f.dirty.appendTo(k.handles[:0])
	crowded := len(k.handles) > shortlistSize(allowance)
	if crowded {
		f.wait(k.handles)
		k.shortlist(shortlistSize(allowance))
		h.complete = false
		l.Limited()
	}
	k.gather(l, &h)
	if k.write(h, k.records, min(allowance, link.MaxSync)) == len(k.records) {
		k.send(now, p, h, k.records)
		return
	}
	if h.complete = false; !crowded {
		f.wait(k.handles)
	}
	for ; len(k.records) > 0 && allowance > 0; allowance = l.Allowance(now) {
		for rest := k.takeOverdue(allowance); len(rest) > 0; h.fresh = false {
			count := k.write(h, rest, link.MaxSync)
			k.send(now, p, h, rest[:count])
			rest = rest[count:]
		}
	}
	if len(k.records) > 0 {
		l.Limited()
	}
}

// gather lists the news of its handles for the sync lane, and puts what is too long for it on the
// reliable one. Whatever is not listed loses its priority, so that it cannot fill the shortlist.
func (k *packer) gather(l *link.Link, h *header) {
	f := k.feed
	k.records, k.long = k.records[:0], k.long[:0]
	for i, handle := range k.handles {
		if i%warmHandles == 0 {
			k.warm(k.handles[i:min(i+warmHandles, len(k.handles))])
		}
		t := &f.tracks[handle]
		if !t.held && f.parting > maxParting && handle != ownHandle {
			h.complete, t.priority = false, 0
			continue
		}
		r := record{handle: handle, removal: t.replica == nil}
		if !r.removal && !t.inLane {
			baseline := t.acked
			if t.sends-t.ackedSends >= maxSendsPastBaseline {
				baseline = 0
			}
			r.encoding = f.world.encode(t.replica, baseline, t.manner)
		}
		// A body whose long data keeps changing would never leave the lane, where it has no header and so
		// corrects no prediction. So the rest of it goes here once between two trips.
		if t.landed && r.bits() > maxRecordBits {
			r.encoding, r.lean, h.complete = f.world.encodeLean(t.replica, &f.lanedBody, t.acked, t.manner), true, false
		}
		if t.landed = false; !t.inLane && r.bits() <= maxRecordBits {
			k.records = append(k.records, r)
			continue
		}
		if !t.inLane {
			k.long = append(k.long, handle)
		}
		h.complete, h.fresh, t.priority = false, h.fresh && handle != ownHandle, 0
	}
	// They take turns, from after the last that went.
	next, _ := slices.BinarySearch(k.long, f.lastLaned+1)
	for i := 0; i < len(k.long) && (l.Backlog() < netcode.LaneBacklog || f.laned.Len() < minLaned); i++ {
		f.lastLaned = k.long[(next+i)%len(k.long)]
		k.sendLong(l, f.lastLaned)
	}
}

func (k *packer) sendLong(l *link.Link, handle int) {
	f := k.feed
	t := &f.tracks[handle]
	k.begin()
	k.w.Long(f.world.tick)
	k.writeRecord(&record{handle: handle, encoding: f.world.encode(t.replica, 0, t.manner)})
	k.w.Bits(opEnd, endBits)
	k.message = append(append(k.message[:0], messageState), k.w.Bytes()...)
	t.sends++
	if t.held, t.inLane = true, true; handle == ownHandle {
		f.lanedBody = t.replica.versions.Back().stored
	}
	f.laned.Push(lanedEntry{entry{int32(handle), t.sends}, f.world.tick, l.Queue(k.message)})
}

func (k *packer) begin() {
	k.w.Truncate(0)
	k.lastHandle, k.lastAge, k.lastMask, k.kinds = -1, 1, 0, 0
}

// write fills a packet of at most limit bytes, and returns how many records it took.
func (k *packer) write(h header, records []record, limit int) (count int) {
	k.begin()
	k.writeHeader(h)
	for ; count < len(records); count++ {
		before, kinds := k.w.Len(), k.kinds
		if k.writeRecord(&records[count]); k.w.Len()+endBits > limit*8 {
			k.w.Truncate(before)
			k.kinds = kinds
			break
		}
	}
	k.w.Bits(opEnd, endBits)
	return count
}

func (k *packer) writeHeader(h header) {
	f, w := k.feed, &k.w
	if w.Bool(f.ackedTick == 0 || f.world.tick-f.ackedTick > shortTickSpan) {
		w.Long(f.world.tick)
	} else {
		w.Low(f.world.tick, tickBits)
	}
	w.Bool(h.fresh)
	w.Bool(h.complete)
	w.Low(h.applied, appliedBits)
	writeSigned(w, h.slack)
	if w.Bool(f.stanceAt > f.ackedTick) {
		w.Bool(f.stance.frozen)
		writeSigned(w, f.stance.countOffset)
	}
	for f.shots.Len() > 0 && f.shots.At(0).seq <= max(f.shotsAckedTo, h.applied-maxUnapplied) {
		f.shots.Drop(1)
	}
	for i := 0; w.Bool(i < f.shots.Len()); i++ {
		w.Uint(h.applied - f.shots.At(i).seq)
		w.Uint(f.shots.At(i).count - 1)
	}
}

func (k *packer) writeRecord(r *record) {
	w, world := &k.w, k.feed.world
	gap, age := r.handle-k.lastHandle-1, world.tick-r.baseline
	k.lastHandle = r.handle
	switch {
	case r.removal:
		w.Bits(opRemove<<1, 1+opBits)
		w.Uint(gap)
	case r.baseline == 0:
		w.Bits(opFull<<1, 1+opBits)
		w.Uint(gap)
		k.writeIdentity(&k.feed.tracks[r.handle])
	case gap == 0 && age == k.lastAge && r.mask == k.lastMask:
		w.Bits(1, 1)
	default:
		w.Bits(opDelta<<1, 1+opBits)
		w.Uint(gap)
		if w.Bool(age != k.lastAge) {
			w.Uint(age - 1)
		}
		if w.Bool(r.mask != k.lastMask) {
			writeMask(w, r.mask)
		}
		k.lastAge, k.lastMask = age, r.mask
	}
	w.Copy(&world.scratch, r.from, r.to)
}

// writeIdentity writes the part of a full record that differs between clients.
func (k *packer) writeIdentity(t *track) {
	w, number := &k.w, k.feed.kindNumber(t.replica.kind)
	w.Uint(k.feed.world.tick - t.born)
	w.Bool(t.exact)
	w.Uint(number)
	if w.Bool(number == 0 || (k.feed.knownKinds|k.kinds)>>number&1 == 0) {
		w.Text(t.replica.kind)
		k.kinds |= 1 << number
	}
}

// send sends the packet that was just written, and notes what it holds.
func (k *packer) send(now time.Duration, p *Peer, h header, records []record) {
	f := k.feed
	packet, number := p.Link.Send(now, k.buf[:], k.w.Bytes())
	p.Conn.Send(packet)
	// A version goes out this many times, and then only if it is known to be lost.
	copies := uint8(1)
	if p.Link.Lossy(now) {
		copies = 2
	}
	from := f.firstEntry + f.entries.Len()
	for i := range records {
		handle := records[i].handle
		t := &f.tracks[handle]
		if t.sends++; records[i].lean {
			continue
		}
		t.held, t.sentAt, t.priority = true, f.world.tick, 0
		if t.copies++; t.copies >= copies && !t.insistent {
			f.dirty.remove(handle)
		}
		f.entries.Push(entry{int32(handle), t.sends})
	}
	f.packets.Push(sentState{number: number, tick: f.world.tick, from: from, to: f.firstEntry + f.entries.Len(), kinds: k.kinds, applied: h.applied})
}
