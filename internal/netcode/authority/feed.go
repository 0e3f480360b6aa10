package authority

import (
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/ring"
)

// feed is what one client has been told of the world, and what it has
// acknowledged. It lasts as long as the client's link.
type feed struct {
	world  *world
	player string
	tracks []track // by handle
	slots  []int32 // of their replicas, or -1; apart, since sight reads them all each tick
	free   bitset
	dirty  bitset // handles with something to send

	parting   int // handles, besides the own body's, whose removal is on the way
	lastLaned int // the handle that last took the reliable lane

	packets    ring.Queue[sentState] // in the order of their numbers
	entries    ring.Queue[entry]     // of those packets, in order
	firstEntry int
	laned      ring.Queue[lanedEntry]
	lanedBody  field.Words // the own body as it last took that lane, which may outlast the replica's versions
	kinds      map[string]int
	knownKinds uint64
	ackedTick  int

	stance   stance
	stanceAt int // the tick of its last change
	shared   document
	private  []byte
	// The lane's marks after the last patch of each.
	sharedMark, privateMark int

	shots        ring.Queue[shotCount]
	shotsAckedTo int // the client has the counts of inputs up to this
}

// track is one handle.
type track struct {
	replica *replica // nil if the handle is free, or its removal is on the way
	manner
	// insistent is for the client's own body and shots, which are repeated until acknowledged.
	insistent bool
	held      bool  // the client may hold something under this handle
	inLane    bool  // it is on the reliable lane, and waits for that to arrive
	landed    bool  // it is the own body, and has changed since the lane took the version that has just arrived
	copies    uint8 // times that this version has been sent

	// born is the tick at which this use of the handle began: its generation.
	born              int
	acked, sentAt     int // ticks
	changedAt         int // of the last change that the client may know of
	sends, ackedSends uint32
	priority          uint32
}

// sentState is a packet whose fate is awaited.
type sentState struct {
	number, tick int
	from, to     int // its entries
	kinds        uint64
	applied      int
	settled      bool
}

type entry struct {
	handle int32
	sends  uint32
}

type lanedEntry struct {
	entry
	tick, mark int
}

// shotCount is how many launches an input made.
type shotCount struct{ seq, count int }

func newFeed(w *world, player string) *feed {
	f := &feed{world: w, player: player, tracks: make([]track, ownHandle+1, usualHandles), slots: make([]int32, ownHandle+1, usualHandles), stanceAt: w.tick}
	f.slots[ownHandle], f.kinds = -1, map[string]int{}
	f.entries.Reserve(2 * usualHandles)
	f.shots.Reserve(8)
	return f
}

// show gives the client a replica under the lowest free handle.
func (f *feed) show(r *replica) {
	handle := f.free.first()
	if handle < 0 {
		handle, f.tracks, f.slots = len(f.tracks), append(f.tracks, track{}), append(f.slots, -1)
	}
	f.free.remove(handle)
	f.bind(r, handle)
}

func (f *feed) bind(r *replica, handle int) {
	own, t := handle == ownHandle, &f.tracks[handle]
	*t = track{
		replica: r, born: f.world.tick, changedAt: f.world.tick, held: t.held,
		manner: manner{exact: own || r.exact, owner: f.world.secrets && (own || r.owner == f.player)}, insistent: own || r.shot.Player == f.player,
	}
	f.slots[handle], r.watchers = r.slot, append(r.watchers, watcher{f, handle})
	f.dirty.add(handle)
}

// hide takes a replica away from the client, if it has it.
func (f *feed) hide(r *replica) {
	if i := slices.IndexFunc(r.watchers, func(w watcher) bool { return w.feed == f }); i >= 0 {
		f.unbind(r.watchers[i].handle)
		r.watchers = slices.Delete(r.watchers, i, i+1)
	}
}

// unbind is the feed's half of hide.
func (f *feed) unbind(handle int) {
	t := &f.tracks[handle]
	if f.slots[handle] = -1; !t.held {
		f.release(handle)
		return
	}
	*t = track{born: f.world.tick, held: true, insistent: handle == ownHandle}
	if f.dirty.add(handle); handle != ownHandle {
		f.parting++
	}
}

func (f *feed) release(handle int) {
	// Its birth stays, so that late news of the last use is not taken for the next.
	f.tracks[handle] = track{born: f.world.tick + 1}
	f.dirty.remove(handle)
	if handle != ownHandle {
		f.free.add(handle)
	}
}

// setBody moves a replica, or none, to the handle of the client's own body.
func (f *feed) setBody(body *replica) {
	old := f.tracks[ownHandle].replica
	if old == body {
		return
	}
	if old != nil {
		f.hide(old)
		f.show(old)
	}
	if body != nil {
		f.hide(body)
		f.bind(body, ownHandle)
	}
}

// kindNumber is what a kind travels as, or 0 if it is spelled out. Each client
// has its own numbers, since gaps in a room's would tell of hidden kinds.
func (f *feed) kindNumber(kind string) int {
	number := f.kinds[kind]
	if number == 0 && kind != "" && len(f.kinds) < maxKinds {
		number = len(f.kinds) + 1
		f.kinds[kind] = number
	}
	return number
}

func (f *feed) setStance(s stance) {
	if s != f.stance {
		f.stance, f.stanceAt = s, f.world.tick
	}
}

// changed notes this tick's change of an entity. A secret one is only for its owner.
func (f *feed) changed(handle int, secret bool) {
	if t := &f.tracks[handle]; !secret || t.owner {
		t.changedAt = f.world.tick
		f.resend(handle)
	}
}

func (f *feed) resend(handle int) {
	f.tracks[handle].copies = 0
	f.dirty.add(handle)
}

// close stops the feed hearing of the world.
func (f *feed) close() {
	for i := range f.tracks {
		if r := f.tracks[i].replica; r != nil {
			f.hide(r)
		}
	}
}

// noteShot counts a launch by one of the client's inputs.
func (f *feed) noteShot(seq, index int) {
	if f.shots.Len() == 0 || f.shots.Back().seq != seq {
		f.shots.Push(shotCount{seq: seq})
	}
	f.shots.Back().count = index + 1
}

// fate takes the link's word on a packet.
func (f *feed) fate(number int, delivered bool) {
	for i := 0; i < f.packets.Len() && f.packets.At(i).number <= number; i++ {
		if p := f.packets.At(i); p.number == number {
			f.settle(p, delivered)
		}
	}
	for f.packets.Len() > 0 && f.packets.At(0).settled {
		p := f.packets.At(0)
		f.entries.Drop(p.to - p.from)
		f.firstEntry = p.to
		f.packets.Drop(1)
	}
}

func (f *feed) settle(p *sentState, delivered bool) {
	p.settled = true
	f.warm(p)
	if delivered {
		f.knownKinds |= p.kinds
		f.ackedTick, f.shotsAckedTo = max(f.ackedTick, p.tick), max(f.shotsAckedTo, p.applied)
	}
	for i := p.from; i < p.to; i++ {
		e := *f.entries.At(i - f.firstEntry)
		switch t := &f.tracks[e.handle]; {
		case p.tick < t.born:
		case delivered:
			f.arrived(e, p.tick)
		case p.tick == t.sentAt && (t.replica == nil || t.acked < t.changedAt):
			f.resend(int(e.handle))
		}
	}
}

// arrived notes that the client has an entity, or its removal, as of a tick.
func (f *feed) arrived(e entry, tick int) {
	t := &f.tracks[e.handle]
	if t.replica == nil {
		if f.release(int(e.handle)); e.handle != ownHandle {
			f.parting--
		}
		return
	}
	if tick > t.acked {
		t.acked, t.ackedSends = tick, e.sends
	}
	if t.acked >= t.changedAt {
		f.dirty.remove(int(e.handle))
	}
}

// laneReached takes the link's word on the reliable lane.
func (f *feed) laneReached(delivered int) {
	for f.laned.Len() > 0 && f.laned.At(0).mark <= delivered {
		l := f.laned.At(0)
		if t := &f.tracks[l.handle]; l.tick >= t.born {
			t.inLane, t.landed = false, l.handle == ownHandle && l.tick < t.changedAt
			f.dirty.add(int(l.handle))
			f.arrived(l.entry, l.tick)
		}
		f.laned.Drop(1)
	}
}
