package authority

import (
	"math/bits"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/room"
)

// keptSamples is how many versions a client keeps of an entity. The few above
// maxSendsPastBaseline let a packet that was overtaken find its baseline too.
const keptSamples = maxSendsPastBaseline + 8

// mirror is the client's copy of the entities. What is stale is decided for
// each, so a packet that was overtaken still counts.
type mirror struct {
	tickHz      int
	schema      *field.Schema
	grid, whole grid
	kinds       [maxKinds + 1]string
	slots       []slot // by handle
	// byID has the newest entity of each id. An older one may still await its removal.
	byID  map[string]*remote
	ahead warm.Set // scratch
}

type slot struct {
	entity *remote
	// floor is the last tick that belongs to an earlier use of the handle.
	floor int
}

// remote is an entity as the client has been told of it.
type remote struct {
	id    string
	born  int
	exact bool
	// shadowed says that a newer entity has had its id, which spares each frame a look-up.
	shadowed bool
	samples  ring.Queue[sample] // in the order of their ticks
	parts                       // as of the newest
}

type sample struct {
	tick   int
	words  field.Words // as they travelled
	stored field.Words
	custom []uint32 // nil if all are 0; samples share it, so nothing changes it
}

func newMirror(w *welcome, schema *field.Schema) mirror {
	return mirror{schema: schema, tickHz: w.TickHz, grid: gridOf(w.Precision), slots: make([]slot, ownHandle+1), byID: map[string]*remote{}}
}

func (m *mirror) gridFor(exact bool) *grid {
	if exact {
		return &m.whole
	}
	return &m.grid
}

// body is the client's own, or nil.
func (m *mirror) body() *remote { return m.slots[ownHandle].entity }

// newest writes the entity as the server last told of it.
func (e *remote) newest(out *room.Fields, schema *field.Schema) {
	*out = room.Fields{Kind: e.kind, Owner: e.owner, Data: e.data}
	*field.Of(&out.X) = e.samples.Back().stored
	custom := field.CustomOf(&out.X)
	custom.Schema = schema
	copy(custom.Words[:], e.samples.Back().custom)
}

// find returns the index of the newest sample at or before a tick, or -1.
func (e *remote) find(tick int) int {
	i := e.samples.Len() - 1
	for i >= 0 && e.samples.At(i).tick > tick {
		i--
	}
	return i
}

// apply takes a packet's records: all of them, or none if a baseline is missing.
func (m *mirror) apply(s *state) bool {
	m.warm(s.updates)
	for i := range s.updates {
		u := &s.updates[i]
		for u.handle >= len(m.slots) {
			m.slots = append(m.slots, slot{})
		}
		if at := m.slots[u.handle]; u.op == opDelta && s.tick > at.floor && !m.resolve(u, at.entity, s.tick) {
			return false
		}
	}
	for number, kind := range s.kinds {
		m.kinds[number] = kind
	}
	for i := range s.updates {
		u := &s.updates[i]
		at := &m.slots[u.handle]
		switch {
		case s.tick <= at.floor, u.op == opFull && u.born <= at.floor:
		case u.op == opRemove:
			m.vacate(at, s.tick)
		case u.op == opFull && (at.entity == nil || at.entity.born != u.born):
			m.vacate(at, u.born-1)
			at.entity = &remote{id: u.id, born: u.born, exact: u.exact}
			m.name(at.entity)
			fallthrough
		default:
			m.add(at.entity, u, s.tick)
		}
	}
	return true
}

// name gives an entity its id, unless a newer one has that.
func (m *mirror) name(e *remote) {
	if other := m.byID[e.id]; other != nil {
		if other.born > e.born {
			e.shadowed = true
			return
		}
		other.shadowed = true
	}
	m.byID[e.id] = e
}

// resolve turns a delta's differences into values.
func (m *mirror) resolve(u *update, e *remote, tick int) bool {
	if e == nil {
		return false
	}
	i := e.find(u.baseline)
	if i < 0 || e.samples.At(i).tick != u.baseline {
		return false
	}
	base, g := &e.samples.At(i).words, m.gridFor(e.exact)
	if had := e.samples.At(i).custom; u.custom == nil {
		u.custom = had
	} else {
		for i, word := range had {
			if u.customMask>>i&1 == 0 {
				u.custom[i] = word
			}
		}
	}
	differences := u.words
	u.words = *base
	for rest := u.mask & numberMask; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest)
		u.words[i] = g.expected(i, base, tick-u.baseline, m.tickHz) + differences[i]
	}
	return true
}

func (m *mirror) vacate(at *slot, floor int) {
	if at.entity != nil && !at.entity.shadowed {
		delete(m.byID, at.entity.id)
	}
	*at = slot{floor: floor}
}

func (m *mirror) add(e *remote, u *update, tick int) {
	before := e.find(tick)
	if before >= 0 && e.samples.At(before).tick == tick {
		return
	}
	next := sample{tick, u.words, m.gridFor(e.exact).stored(&u.words), u.custom}
	e.samples.Push(next)
	last := e.samples.Len() - 1
	for i := last; i > before+1; i-- {
		*e.samples.At(i), *e.samples.At(i - 1) = *e.samples.At(i - 1), next
	}
	if before+1 == last {
		e.take(u)
	}
	if e.samples.Len() > keptSamples {
		e.samples.Drop(1)
	}
}

// take copies the parts that a newest record has. A delta has each part that
// changed after its baseline, and so each that changed after any later sample.
func (e *remote) take(u *update) {
	has := func(part int) bool { return u.op == opFull || u.mask&(1<<part) != 0 }
	if has(partKind) {
		e.kind = u.kind
	}
	if has(partOwner) {
		e.owner = u.owner
	}
	if has(partData) {
		e.data = u.data
	}
	if has(partLaunch) {
		e.t0, e.g, e.src = u.t0, u.g, u.src
	}
}
