package room

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/backstage/door"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/value"
)

// savedRoom is a whole room between two ticks, in the order of its encoding.
type savedRoom struct {
	Tick      int
	StartedAt int
	Options   Data
	Random    stream
	Listing   Listing
	Reports   int
	Faults    strikes
	Closing   string
	Players   []savedPlayer
	Entities  []savedEntity
}

type savedPlayer struct {
	Join
	Seat            int
	Away            bool
	Team            int
	Body, Viewpoint string
	Frozen          bool
	playerRecord
	Trail []pose
}

type savedEntity struct {
	EntityState
	Custom   map[string]float64
	Audience Visibility
	Past     []pose
}

// withState adds the game's state to a savedRoom under its own type, which an
// interface would hide from the encoding.
func withState(saved savedRoom, state any) any {
	whole := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: "Room", Type: reflect.TypeOf(saved)},
		{Name: "State", Type: reflect.TypeOf(state)},
	}))
	whole.Elem().Field(0).Set(reflect.ValueOf(saved))
	whole.Elem().Field(1).Set(reflect.ValueOf(state))
	return whole.Interface()
}

// Snapshot encodes the whole room, the game's state included. It fails, naming
// the field, if that state holds something that could not be restored.
func (r *Room) Snapshot() ([]byte, error) {
	saved := savedRoom{r.tick, r.startedAt, canonical(r.options), r.random, Listing{r.listing.Locked, canonical(r.listing.Metadata)}, r.reports, r.faults, r.closing, []savedPlayer{}, []savedEntity{}}
	for _, p := range r.players {
		join := Join{ID: p.ID, UID: p.UID, Name: p.Name, Guest: p.Guest, Data: canonical(p.Data)}
		saved.Players = append(saved.Players, savedPlayer{join, p.Seat, p.Away, p.Team, p.Body, p.Viewpoint, p.Frozen, p.record, listPoses(&p.trail)})
	}
	r.table.walk("", func(e *Entity) bool {
		saved.Entities = append(saved.Entities, savedEntity{e.State(), e.customValues(), e.VisibleTo, listPoses(&e.past)})
		return true
	})
	snapshot, err := (&value.Encoder{State: true}).Append(nil, withState(saved, r.state()))
	if err != nil {
		return nil, fmt.Errorf("snapshot: %w", err)
	}
	return snapshot, nil
}

// canonical writes no data in one way, whether it was nil or empty.
func canonical(d Data) Data {
	if len(d) == 0 {
		return nil
	}
	return d
}

func listPoses(queue *ring.Queue[pose]) []pose {
	list := make([]pose, queue.Len())
	for i := range list {
		list[i] = *queue.At(i)
	}
	return list
}

func queuePoses(queue *ring.Queue[pose], list []pose) {
	for _, p := range list {
		queue.Push(p)
	}
}

// Hash is a digest of the snapshot, as 16 hex digits. It finds accidents, not forgeries.
func (r *Room) Hash() (string, error) {
	snapshot, err := r.Snapshot()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%016x", value.Hash(snapshot)), nil
}

// Restore puts the room back to a snapshot of the same game. After an error the
// room is as it was.
func (r *Room) Restore(snapshot []byte) error {
	var saved savedRoom
	var next *restart
	root, err := value.Parse(snapshot, value.StateDepth)
	if err == nil && root.Member("format") != nil { // the first format has no such member
		err = errors.New("a later release wrote it, and this one reads only snapshots of format 1")
	}
	if err == nil && (root.Member("room") == nil || root.Member("state") == nil) {
		err = errors.New("it is not a room's snapshot")
	}
	if err == nil {
		err = root.Member("room").Assign(&saved)
	}
	if err == nil {
		next, err = r.prepare(saved.Options)
	}
	if err == nil {
		err = saved.check(&next.round)
	}
	if err == nil {
		err = r.restoreState(root.Member("state"), next)
	}
	if err != nil {
		return fmt.Errorf("restore: %w", err)
	}
	r.table, r.next = newTable(), nil
	r.adopt(next)
	r.load(&saved)
	return nil
}

// restoreState must be the last thing that can fail, since a guest takes its state at once.
func (r *Room) restoreState(state *value.Node, next *restart) error {
	if r.guest == nil {
		return state.Assign(next.state.Interface())
	}
	var encoded Data
	if err := state.Assign(&encoded); err != nil {
		return err
	}
	return r.guest.SetState(encoded)
}

// check also puts each entity's added fields and visibility in their place.
func (s *savedRoom) check(in *round) error {
	config, blank := &in.config, &Fields{custom: field.Custom{Schema: in.schema}}
	if s.Tick < 0 || s.Tick > math.MaxInt/2 || s.StartedAt < 0 || s.StartedAt > s.Tick || len(s.Players) > config.MaxPlayers || len(s.Entities) > config.MaxEntities {
		return errors.New("its tick, players or entities are past this room's limits")
	}
	seat, players, entities := 0, map[string]bool{}, map[string]bool{}
	for _, p := range s.Players {
		if players[p.ID] || p.Seat <= seat {
			return fmt.Errorf("player %q is listed twice, or out of seat order", p.ID)
		}
		if p.Seat > config.MaxPlayers || slices.ContainsFunc(p.Trail, pose.pastLimits) {
			return fmt.Errorf("player %q: their seat or history is out of range", p.ID)
		}
		seat, players[p.ID] = p.Seat, true
	}
	for i := range s.Entities {
		e := &s.Entities[i]
		e.VisibleTo, e.custom.Schema = e.Audience, in.schema
		for name, v := range e.Custom {
			at := in.schema.Index(name)
			if at < 0 || !(v >= -field.MaxMagnitude && v <= field.MaxMagnitude) {
				return fmt.Errorf("entity %q: the field %.80q is unknown, or past its limit", e.ID, name)
			}
			e.custom.Words[at] = in.schema.Fields[at].Word(v)
		}
		if entities[e.ID] || e.ID == "" || len(e.ID) > 2*field.MaxName {
			return fmt.Errorf("the entity id %.80q is empty, too long or listed twice", e.ID)
		}
		if problem := e.mend(blank); problem != "" {
			return fmt.Errorf("entity %q: %s", e.ID, problem)
		}
		if e.T0 < 0 || e.T0 > s.Tick || e.T0 > 0 && e.Owner != "" || !(e.G >= 0 && e.G <= maxPull) || slices.ContainsFunc(e.Past, pose.pastLimits) {
			return fmt.Errorf("entity %q: its launch or history is out of range", e.ID)
		}
		entities[e.ID] = true
	}
	return nil
}

func (p pose) pastLimits() bool {
	fields := Fields{X: p.X, Y: p.Y, Z: p.Z, Yaw: p.Yaw, Pitch: p.Pitch, Duck: p.Duck}
	return fields.mend(&Fields{}) != ""
}

func (r *Room) load(saved *savedRoom) {
	r.tick, r.random, r.faults, r.closing = saved.Tick, saved.Random, saved.Faults, saved.Closing
	r.startedAt, r.listing, r.reports, r.table.tick = saved.StartedAt, saved.Listing, saved.Reports, saved.Tick
	r.outcome = Outcome{Closed: r.closing != "" && r.tick > 0}
	r.changes, r.shots = nil, nil
	r.players, r.playersByID = nil, map[string]*Player{}
	for _, s := range saved.Players {
		p := s.player()
		p.Seat, p.Away, p.Team, p.Body, p.Viewpoint, p.Frozen, p.record = s.Seat, s.Away, s.Team, s.Body, s.Viewpoint, s.Frozen, s.playerRecord
		queuePoses(&p.trail, s.Trail)
		r.players, r.playersByID[p.ID] = append(r.players, p), p
	}
	for _, s := range saved.Entities {
		e := r.table.add(s.ID, door.Shot{}, s.Fields)
		if s.T0 > 0 {
			r.table.fly(e, s.T0, s.G, s.Src)
		}
		queuePoses(&e.past, s.Past)
	}
	r.share()
}

// Difference is one field in which two snapshots differ.
type Difference struct {
	// Path names it, such as room.entities["p1"].x or state.scores.red.
	Path string
	// A and B are its values in the two, as short text.
	A, B string
}

// Diff compares two snapshots field by field.
func Diff(a, b []byte) ([]Difference, error) {
	first, errA := value.Parse(a, value.StateDepth)
	second, errB := value.Parse(b, value.StateDepth)
	if err := errors.Join(errA, errB); err != nil {
		return nil, fmt.Errorf("diff: %w", err)
	}
	var differences []Difference
	value.Diff("", &first, &second, func(path, a, b string) {
		differences = append(differences, Difference{strings.TrimPrefix(path, "."), a, b})
	})
	return differences, nil
}
