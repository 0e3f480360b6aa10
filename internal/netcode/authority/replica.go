package authority

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// replica is the host's copy of an entity, with its recent versions.
type replica struct {
	alive bool
	slot  int32
	id    string // empty for a shot
	shot  room.Shot
	// exact says that nobody gets it quantised: it is a launch, or too far out.
	exact bool

	versions               ring.Queue[version]
	kind, owner, data, src string
	t0                     int
	g                      float32
	kindNumber             int
	// changedAt is the last change that all may know of, and secretAt the last of a field for its owner only.
	changedAt, secretAt int
	custom              []customWord
	partChangedAt       [partCustom - field.Count]int

	watchers  []watcher
	encodings []encoding // of the tick encodedAt
	encodedAt int
}

// customWord is one of the game's own fields. It travels whole, so it needs no versions.
type customWord struct {
	word      uint32
	changedAt int
}

// version is an entity's numbers from one tick on: as stored, and as they travel quantised.
type version struct {
	tick              int
	stored, quantised field.Words
}

// watcher is a client that has a handle for a replica.
type watcher struct {
	feed   *feed
	handle int
}

// encoding is a record's fields, written once for all who share its baseline.
type encoding struct {
	baseline int // the tick; 0 for a full record
	manner   manner
	mask     uint32
	from, to int // bits of the world's scratch
}

// manner is how one client gets an entity.
type manner struct {
	exact bool
	owner bool // it gets the fields that are for the owner only
}

// world is what a room's peers are told about.
type world struct {
	tick         int
	tickHz       int
	grid, whole  grid // for quantised entities, and for exact ones
	specs        []field.Spec
	secrets      bool       // any of them is for the owner only
	replicas     []*replica // by slot
	kinds        map[string]int
	keptVersions int
	scratch      wire.Writer

	usualWatchers int
}

// What buffers start with room for, so that a small room's new peaks allocate nothing.
const (
	usualHandles   = 64
	usualEncodings = 4
	usualPlayers   = 16
)

func newWorld(config room.Config) world {
	blank, _, _ := config.Blank() // the room has checked it
	var specs []field.Spec
	if schema := field.CustomOf(&blank.X).Schema; schema != nil {
		specs = schema.Fields
	}
	return world{
		specs: specs, secrets: slices.ContainsFunc(specs, func(s field.Spec) bool { return s.OwnerOnly }),
		tickHz: config.TickHz, grid: gridOf(config.Precision), kinds: map[string]int{},
		// A second of them, since a baseline is about a round trip old.
		keptVersions: min(config.TickHz, maxSendsPastBaseline), usualWatchers: min(config.MaxPlayers, usualPlayers),
	}
}

func (w *world) at(slot int) *replica {
	for slot >= len(w.replicas) {
		batch := make([]replica, usualHandles)
		for i := range batch {
			r := &batch[i]
			r.watchers, r.encodings = make([]watcher, 0, w.usualWatchers), make([]encoding, 0, usualEncodings)
			r.slot, r.custom = int32(len(w.replicas)), make([]customWord, len(w.specs))
			r.versions.Reserve(1)
			w.replicas = append(w.replicas, r)
		}
	}
	return w.replicas[slot]
}

// create starts a replica afresh, and keeps its buffers.
func (w *world) create(r *replica, change *room.Change) {
	r.versions.Clear()
	clear(r.custom)
	*r = replica{
		slot: r.slot, custom: r.custom, changedAt: w.tick,
		alive: true, exact: change.Entity.T0() > 0,
		versions: r.versions, watchers: r.watchers, encodings: r.encodings,
	}
	if playerNumber(change.Shot.Player) > 0 {
		r.shot = change.Shot
	} else {
		r.id = change.Entity.ID()
	}
	r.kindNumber = w.kindNumber("")
	w.update(r, change.Entity)
}

// update copies an entity, and says whether the manner in which clients get it
// has changed, which takes a new generation.
func (w *world) update(r *replica, e *room.Entity) (renew bool) {
	renew = w.secrets && e.Owner != r.owner
	for i, word := range field.CustomOf(&e.X).Used() {
		if word == r.custom[i].word {
			continue
		}
		if r.custom[i], r.secretAt = (customWord{word, w.tick}), w.tick; !w.specs[i].OwnerOnly {
			r.changedAt = w.tick
		}
	}
	note := func(part int, changed bool) {
		if changed {
			r.changedAt, r.partChangedAt[part-field.Count] = w.tick, w.tick
		}
	}
	if e.Kind != r.kind {
		note(partKind, true)
		r.kindNumber = w.kindNumber(e.Kind)
	}
	note(partOwner, e.Owner != r.owner)
	note(partData, e.Data != r.data)
	note(partLaunch, e.T0() != r.t0)
	r.kind, r.owner, r.data, r.t0, r.g, r.src = e.Kind, e.Owner, e.Data, e.T0(), e.G(), e.Src()

	var next version
	if r.versions.Len() > 0 {
		if next = *r.versions.Back(); next.stored == *field.Of(&e.X) {
			return renew
		}
	}
	outgrew := false
	for i, stored := range field.Of(&e.X) {
		if stored != next.stored[i] && !r.exact {
			var fits bool
			next.quantised[i], fits = w.grid.word(i, stored)
			outgrew = outgrew || !fits
		}
		next.stored[i] = stored
	}
	if r.versions.Len() == w.keptVersions {
		r.versions.Drop(1)
	}
	next.tick, r.changedAt, r.exact = w.tick, w.tick, r.exact || outgrew
	r.versions.Push(next)
	return renew || outgrew
}

func (w *world) kindNumber(kind string) int {
	if w.kinds[kind] == 0 && kind != "" && len(w.kinds) < maxKinds {
		w.kinds[kind] = len(w.kinds) + 1
	}
	return w.kinds[kind]
}

// versionAt returns what an entity was at a tick, or nil if that is forgotten.
func (r *replica) versionAt(tick int) *version {
	for i := r.versions.Len() - 1; i >= 0; i-- {
		if v := r.versions.At(i); v.tick <= tick {
			return v
		}
	}
	return nil
}

func (v *version) words(exact bool) *field.Words {
	if exact {
		return &v.stored
	}
	return &v.quantised
}

// encode returns an entity's fields against a baseline, or in full if that is 0 or forgotten.
func (w *world) encode(r *replica, baseline int, m manner) encoding {
	if r.encodedAt != w.tick {
		r.encodedAt, r.encodings = w.tick, r.encodings[:0]
	}
	for _, known := range r.encodings {
		if known.baseline == baseline && known.manner == m {
			return known
		}
	}
	base := r.versionAt(baseline)
	if base == nil && baseline != 0 {
		return w.encode(r, 0, m)
	}
	e := encoding{baseline: baseline, manner: m, from: w.scratch.Len()}
	g, now := &w.grid, r.versions.Back().words(m.exact)
	if m.exact {
		g = &w.whole
	}
	custom := w.customNews(r, baseline, m.owner)
	if custom != 0 {
		e.mask = 1 << partCustom
	}
	if base == nil {
		e.mask = w.writeFull(r, g, now, e.mask)
	} else {
		e.mask |= w.writeDelta(r, g, now, base.words(m.exact), baseline)
	}
	w.writeParts(r, e.mask, custom)
	e.to = w.scratch.Len()
	r.encodings = append(r.encodings, e)
	return e
}

// customNews has a bit for each added field that a client lacks: one that changed
// after its baseline or, without one, that is not 0.
func (w *world) customNews(r *replica, baseline int, owner bool) (news uint32) {
	for i, c := range r.custom {
		if c.changedAt > baseline && (baseline > 0 || c.word != 0) && (owner || !w.specs[i].OwnerOnly) {
			news |= 1 << i
		}
	}
	return news
}

func differing(a, b []uint32) (mask uint32) {
	for i := range a {
		if a[i] != b[i] {
			mask |= 1 << i
		}
	}
	return mask
}

func (w *world) writeFull(r *replica, g *grid, now *field.Words, mask uint32) uint32 {
	out, defaults := &w.scratch, field.Defaults()
	if out.Bool(r.id == "") {
		out.Uint(playerNumber(r.shot.Player) - 1)
		out.Bool(r.shot.Command)
		out.Long(r.shot.Number)
		out.Uint(r.shot.Index)
	} else {
		writeName(out, r.id)
	}
	mask |= differing(now[:], defaults[:])
	for i, has := range [...]bool{r.owner != "", r.data != "", r.t0 > 0} {
		if has {
			mask |= 1 << (partOwner + i)
		}
	}
	writeMask(out, mask)
	for rest := mask & numberMask; rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros32(rest); g.isRaw(i) {
			out.Bits(uint64(now[i]), 32)
		} else {
			out.Delta(now[i], 0)
		}
	}
	return mask
}

func (w *world) writeDelta(r *replica, g *grid, now, base *field.Words, baseline int) uint32 {
	mask := differing(now[:], base[:])
	for rest := mask; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest)
		w.scratch.Delta(now[i], g.expected(i, base, w.tick-baseline, w.tickHz))
	}
	for i, tick := range r.partChangedAt {
		if tick > baseline {
			mask |= 1 << (field.Count + i)
		}
	}
	return mask
}

func (w *world) writeParts(r *replica, mask, custom uint32) {
	out := &w.scratch
	if mask&(1<<partKind) != 0 {
		out.Text(r.kind)
	}
	if mask&(1<<partOwner) != 0 {
		writeName(out, r.owner)
	}
	if mask&(1<<partData) != 0 {
		out.Text(r.data)
	}
	if mask&(1<<partLaunch) != 0 {
		out.Uint(w.tick - r.t0)
		if out.Bool(r.g != 0) {
			out.Bits(uint64(math.Float32bits(r.g)), 32)
		}
		writeName(out, r.src)
	}
	for i := 0; custom != 0 && i < len(w.specs); i++ {
		switch {
		case !out.Bool(custom>>i&1 == 1):
		case w.specs[i].Int:
			out.Delta(r.custom[i].word, 0)
		default:
			out.Bits(uint64(r.custom[i].word), 32)
		}
	}
}
