package room

import (
	"github.com/sametick/sametick/internal/backstage/door"
	"github.com/sametick/sametick/internal/value"
)

const (
	maxLaunches = 224 // in a tick
	maxPull     = 1000
)

// Projectiles is a game's access to entities on a fixed flight. Only a launch
// and a removal cross the network, and each client works out the rest. The game
// removes them: the engine never does.
type Projectiles struct {
	_    value.Handle
	room *Room
}

// Launch is the start of a flight.
type Launch struct {
	// ID stays empty in OnInput and OnCommand, where the engine gives the id that
	// the shooter's client predicted. Other hooks must set it. The id of a
	// projectile in flight launches that one again, whole, as the server's own.
	ID       string
	Kind     string
	From     Vec3
	Velocity Vec3
	// G is the pull along -z, from 0 to 1,000 units a second squared.
	G     float64
	HP    float32
	Flags uint32
	Data  string
	// VisibleTo says who may see it. Those who do also learn where it was launched.
	VisibleTo Visibility
}

// Flight is where a projectile is at some moment.
type Flight struct{ Position, Velocity Vec3 }

// Launch starts a flight at the tick being stepped. Past 224 in a tick it is
// refused with [ErrLimit].
func (ps Projectiles) Launch(launch Launch) *Entity {
	r := ps.room
	r.checkWritable("launch")
	fields := launch.fields(r.table.blank())
	shot, e := r.launcher(launch.ID)
	if r.launches >= maxLaunches {
		limitf("launch: this tick already has %d launches", maxLaunches)
	}
	if e == nil {
		r.checkSpace("launch")
		e = r.table.add(launch.ID, shot, fields)
	} else {
		// A new kind or visibility is filed when the hook returns, since a loop over the old kind may stand on it.
		kind, visibleTo := e.good.Kind, e.good.VisibleTo
		e.Fields, e.good = fields, fields
		e.good.Kind, e.good.VisibleTo = kind, visibleTo
		r.table.markChanged(e)
	}
	r.table.fly(e, r.tick, float32(launch.G), shot.Player)
	r.launches++
	if shot.Player != "" {
		r.acting.shot.Index++
		r.shots = append(r.shots, shot)
	}
	return r.table.touch(e)
}

func (l *Launch) fields(blank *Fields) Fields {
	fields := Fields{Kind: l.Kind, Cap: 1, HP: l.HP, Flags: l.Flags, Data: l.Data, VisibleTo: l.VisibleTo}
	fields.SetPosition(l.From)
	fields.SetVelocity(l.Velocity)
	if problem := fields.mend(blank); problem != "" {
		refusef("launch: %s", problem)
	}
	if l.Kind == "" {
		refusef("launch: a projectile needs a kind")
	}
	if !(l.G >= 0 && l.G <= maxPull) {
		refusef("launch: g is %v; it must be from 0 to %d", l.G, maxPull)
	}
	return fields
}

// launcher settles whose launch this is: a player's shot, or the server's own,
// perhaps of a projectile already in flight.
func (r *Room) launcher(id string) (shot door.Shot, inFlight *Entity) {
	switch shot = r.acting.shot; {
	case r.initing:
		refusef("launch: Init steps no tick; launch from Step")
	case shot.Player != "" && id != "":
		refusef("launch: in OnInput and OnCommand the engine gives the id; leave it empty")
	case shot.Player != "":
		if r.table.dotted > 0 && r.table.find(shot.ID()) != nil {
			refusef("launch: the shot's id %q is in use", shot.ID())
		}
	default:
		checkID("launch outside OnInput and OnCommand", id)
		if inFlight = r.table.find(id); inFlight != nil && inFlight.t0 == 0 {
			refusef("launch: %q is not a projectile; choose another id", id)
		}
	}
	return shot, inFlight
}

// At returns where a projectile is at the tick being stepped. For any other
// entity it returns the position and velocity as they stand.
func (ps Projectiles) At(e *Entity) Flight { return ps.AtTick(e, float64(ps.room.tick)) }

// AtTick is At for any tick, whole or not.
func (ps Projectiles) AtTick(e *Entity, tick float64) Flight {
	return Flight{ps.room.table.positionAt(e, tick), ps.room.table.velocityAt(e, tick)}
}

// Sweep returns the targets that a projectile's path crossed between the last
// tick and this one, nearest first. In the tick of its launch the path is just
// its start, and a shooter whose body it starts in is among the hits.
func (ps Projectiles) Sweep(e *Entity, targets Targets) []Hit {
	r := ps.room
	if e.t0 == 0 {
		refusef("sweep: %q is not a projectile", e.ID())
	}
	from := r.table.positionAt(e, float64(max(e.t0, r.tick-1)))
	path := r.table.positionAt(e, float64(r.tick)).Sub(from)
	return r.cast("sweep", from, path, path.Length(), targets, e, View{})
}
