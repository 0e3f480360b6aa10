package authority

import (
	"slices"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/internal/wire"
	"github.com/sametick/sametick/room"
)

// replica is the host's copy of an entity, with its recent versions.
type replica struct {
	alive  bool
	slot   int32
	serial int    // orders replicas by their creation
	id     string // empty for a shot
	shot   backstage.Shot
	// exact says that nobody gets it quantised: it is a launch, or too far out.
	exact bool

	versions               ring.Queue[version]
	kind, owner, data, src string
	t0                     int
	g                      float32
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

// world is what a room's peers are told about.
type world struct {
	tick         int
	tickHz       int
	grid, whole  grid // for quantised entities, and for exact ones
	specs        []field.Spec
	secrets      bool       // any of them is for the owner only
	replicas     []*replica // by slot
	created      int
	keptVersions int
	scratch      wire.Writer
	ahead        warm.Set // scratch too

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
		tickHz: config.TickHz, grid: gridOf(config.Precision),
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
func (w *world) create(r *replica, change *backstage.Change) {
	r.versions.Clear()
	clear(r.custom)
	w.created++
	*r = replica{
		slot: r.slot, serial: w.created, custom: r.custom, changedAt: w.tick,
		alive: true, exact: change.Entity.T0() > 0,
		versions: r.versions, watchers: r.watchers, encodings: r.encodings,
	}
	if playerNumber(change.Shot.Player) > 0 {
		r.shot = change.Shot
	} else {
		r.id = change.Entity.ID()
	}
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
	note(partKind, e.Kind != r.kind)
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

// versionAt returns what an entity was at a tick, or nil if that is forgotten.
func (r *replica) versionAt(tick int) *version {
	last := r.versions.Len() - 1
	// There is at most one a tick, so this is its place if the entity has changed on every tick since.
	if i := last - (r.versions.Back().tick - tick); i < last && i >= 0 && r.versions.At(i).tick == tick {
		return r.versions.At(i)
	} else if i < 0 && r.versions.At(0).tick > tick {
		return nil
	}
	for i := last; i >= 0; i-- {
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
