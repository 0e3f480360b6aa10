package authority

import (
	"math"
	"math/bits"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
)

// maxHandle allows for a full room whose last entities' removals are all still on their way.
const maxHandle = 4 * field.MaxEntities

// state is a state packet as it was read, before any of it is believed.
type state struct {
	tick int
	header
	stance    stance
	hasStance bool
	shots     []shotCount // each seq is how far before the last applied input
	updates   []update
	kinds     map[int]string // spelled out in this packet
}

// update is one record.
type update struct {
	handle, op int
	baseline   int // a delta's tick
	born       int // a full record's generation
	exact      bool
	id         string
	mask       uint32
	words      field.Words // a delta's are differences
	// custom has the added fields that customMask names; once resolved, it has them all.
	custom     []uint32
	customMask uint32
	parts
}

// parts are what an entity has besides numbers.
type parts struct {
	kind, owner, data, src string
	t0                     int
	g                      float32
}

func (s *state) readHeader(r *wire.Reader, nearTick int) {
	if r.Bool() {
		s.tick = r.Long()
	} else {
		s.tick = wire.Expand(r.Low(tickBits), tickBits, nearTick)
	}
	s.fresh, s.complete, s.applied, s.slack = r.Bool(), r.Bool(), r.Low(appliedBits), readSigned(r)
	if s.hasStance = r.Bool(); s.hasStance {
		s.stance = stance{r.Bool(), readSigned(r)}
	}
	for s.shots = s.shots[:0]; r.Bool(); {
		s.shots = append(s.shots, shotCount{r.Uint(), r.Uint() + 1})
	}
}

// readRecords reads to the end of a packet. Its format needs no baseline to be read.
func (s *state) readRecords(r *wire.Reader, m *mirror) {
	s.updates = s.updates[:0]
	clear(s.kinds)
	handle, age, mask := -1, 1, uint32(0)
	for r.OK() {
		u := update{op: opDelta}
		handle++
		if !r.Bool() {
			if u.op = r.Low(opBits); u.op == opEnd {
				return
			}
			handle += r.Uint()
			if u.op == opDelta && r.Bool() {
				age = r.Uint() + 1
			}
			if u.op == opDelta && r.Bool() {
				mask = readMask(r)
			}
		}
		switch u.handle = handle; u.op {
		case opDelta:
			u.baseline, u.mask = s.tick-age, mask
			for rest := mask & numberMask; rest != 0; rest &= rest - 1 {
				u.words[bits.TrailingZeros32(rest)] = r.Delta()
			}
		case opFull:
			s.readFull(r, &u, m)
		}
		if u.readParts(r, s.tick, m.schema); handle > maxHandle {
			r.Fail()
		}
		s.updates = append(s.updates, u)
	}
}

func (s *state) readFull(r *wire.Reader, u *update, m *mirror) {
	u.born, u.exact = s.tick-r.Uint(), r.Bool()
	u.kind = s.readKind(r, m)
	if r.Bool() {
		u.id = backstage.Shot{Player: netcode.PlayerID(r.Uint() + 1), Command: r.Bool(), Number: r.Long(), Index: r.Uint()}.ID()
	} else {
		u.id = readName(r)
	}
	u.mask, u.words = readMask(r), field.Defaults()
	g := m.gridFor(u.exact)
	for rest := u.mask & numberMask; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros32(rest); g.isRaw(i) {
			u.words[i] = uint32(r.Bits(32))
		} else {
			u.words[i] = r.Delta()
		}
	}
}

func (s *state) readKind(r *wire.Reader, m *mirror) string {
	number := r.Uint()
	if number > maxKinds {
		r.Fail()
		return ""
	}
	if r.Bool() {
		if s.kinds == nil {
			s.kinds = map[int]string{}
		}
		s.kinds[number] = r.Text(field.MaxName)
	}
	if kind, ok := s.kinds[number]; ok {
		return kind
	}
	return m.kinds[number]
}

func (u *update) readParts(r *wire.Reader, tick int, schema *field.Schema) {
	if u.mask&(1<<partKind) != 0 {
		u.kind = r.Text(field.MaxName)
	}
	if u.mask&(1<<partOwner) != 0 {
		u.owner = readName(r)
	}
	if u.mask&(1<<partData) != 0 {
		u.data = r.Text(field.MaxData)
	}
	if u.mask&(1<<partLaunch) != 0 {
		if u.t0 = tick - r.Uint(); r.Bool() {
			u.g = math.Float32frombits(uint32(r.Bits(32)))
		}
		u.src = readName(r)
	}
	if u.mask&(1<<partCustom) == 0 {
		return
	}
	u.custom = make([]uint32, schema.Len())
	for i := range u.custom {
		if !r.Bool() {
			continue
		}
		if u.customMask |= 1 << i; schema.Fields[i].Int {
			u.custom[i] = r.Delta()
		} else {
			u.custom[i] = uint32(r.Bits(32))
		}
	}
}
