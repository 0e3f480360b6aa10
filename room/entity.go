package room

import (
	"fmt"
	"math"
	"slices"

	"github.com/sametick/sametick/internal/backstage/door"
	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/value"
)

// Fields are what a game writes of an entity. Numbers must be finite and within
// ±1e9. A write past a limit is undone when the hook returns, and is a fault.
type Fields struct {
	// Kind says what it is, in up to 64 bytes.
	Kind string
	// Owner is a player's id, or empty. The first entity that a player owns is
	// their body, unless Player.Body names another.
	Owner string

	// The numbers are in the order of the engine's field table.

	X, Y, Z    float32 // world units; z is up
	VX, VY, VZ float32 // units a second
	Yaw, Pitch float32 // radians; yaw 0 faces +x and grows toward +y
	Duck       float32 // 0 standing to 1 fully ducked
	Cap        float32 // multiplies the preset's top speed; 1 if it is 0 at the spawn
	Spin       float32 // radians a second
	Fuel       float32 // 0 to 1
	MState     uint32  `json:"mstate"` // the preset's own state bits
	HP         float32
	Flags      uint32 // the game's own
	// Epoch goes up with a respawn or a teleport, so that every screen jumps and none slides.
	Epoch uint32
	// custom must follow the numbers. Float and Int read it.
	custom field.Custom `json:"-"`

	// VisibleTo says who may see it. Clients are never told.
	VisibleTo Visibility `json:"-"`
	// Data is the game's own text, up to 1 KiB.
	Data string
}

// Position is x, y and z. For a projectile in a room, that is where it was launched.
func (f *Fields) Position() Vec3 { return vec(float64(f.X), float64(f.Y), float64(f.Z)) }

// SetPosition writes x, y and z.
func (f *Fields) SetPosition(p Vec3) { f.X, f.Y, f.Z = float32(p.X), float32(p.Y), float32(p.Z) }

// Velocity is vx, vy and vz.
func (f *Fields) Velocity() Vec3 { return vec(float64(f.VX), float64(f.VY), float64(f.VZ)) }

// SetVelocity writes vx, vy and vz.
func (f *Fields) SetVelocity(v Vec3) { f.VX, f.VY, f.VZ = float32(v.X), float32(v.Y), float32(v.Z) }

func (f *Fields) words() *field.Words { return field.Of(&f.X) }

// same compares by bits, so that -0 is a change and a NaN is seen.
func (f *Fields) same(g *Fields) bool {
	return *f.words() == *g.words() && f.Kind == g.Kind && f.Owner == g.Owner && f.Data == g.Data &&
		f.VisibleTo == g.VisibleTo && f.custom.Schema == g.custom.Schema && slices.Equal(f.custom.Used(), g.custom.Used())
}

// mend puts back from good each field that is past its limit, and describes the first.
func (f *Fields) mend(good *Fields) (problem string) {
	mendFloat := func(name string, word *uint32, was uint32) {
		const signBit = 1 << 31
		// Without its sign, a float's bits grow with its size, and NaN's are the largest.
		if *word&^signBit > math.Float32bits(field.MaxMagnitude) {
			if problem == "" {
				problem = fmt.Sprintf("%s is %v; it must be finite and within ±1e9", name, math.Float32frombits(*word))
			}
			*word = was
		}
	}
	words := f.words()
	for i := range words {
		if field.Table[i].Unit != field.Bits {
			mendFloat(field.Table[i].Name, &words[i], good.words()[i])
		}
	}
	// Fields that were assigned whole, from a literal, have no schema yet.
	f.custom.Schema = good.custom.Schema
	for i := range f.custom.Used() {
		if spec := &f.custom.Schema.Fields[i]; !spec.Int {
			mendFloat(spec.Name, &f.custom.Words[i], good.custom.Words[i])
		}
	}
	mendText := func(name string, text *string, was string, limit int) {
		if len(*text) > limit {
			problem = fmt.Sprintf("%s is %d bytes long; the limit is %d", name, len(*text), limit)
			*text = was
		}
	}
	mendText("kind", &f.Kind, good.Kind, field.MaxName)
	mendText("owner", &f.Owner, good.Owner, field.MaxName)
	mendText("data", &f.Data, good.Data, field.MaxData)
	return problem
}

// Entity is a live entity: assigning to a field is an update. It is good until
// the hook returns, so state keeps its id instead. A new Kind or Owner counts in
// look-ups from the next hook on.
type Entity struct {
	_ value.Handle
	Fields

	id   string // empty until someone asks for the id of a shot
	shot door.Shot
	t0   int
	g    float32
	src  string

	table    *table
	good     Fields // as of the last check
	slot     int
	serial   int // orders entities by their spawn
	links    [listCount]link
	cell     *cell // of the grid, or nil
	spot     int
	past     ring.Queue[pose]
	touched  bool // handed to the hook that is running
	changed  bool // listed for this tick's outcome
	reported bool // has been in an outcome
	removed  bool
}

// ID is the entity's id. A player's shot has no need of one until it is asked
// for, and the first call makes the string.
func (e *Entity) ID() string {
	if e.id == "" {
		e.id = e.shot.ID()
		if !e.removed {
			e.table.byID[e.id] = e
			e.table.unnamed--
		}
	}
	return e.id
}

// T0 is the tick of a projectile's launch, and 0 for any other entity.
func (e *Entity) T0() int { return e.t0 }

// G is the pull on a projectile along -z, in units a second squared.
func (e *Entity) G() float32 { return e.g }

// Src is the id of the player who launched a projectile, or empty.
func (e *Entity) Src() string { return e.src }

// State returns a copy of the entity, which may be kept.
func (e *Entity) State() EntityState {
	return EntityState{ID: e.ID(), Fields: e.Fields, T0: e.t0, G: e.g, Src: e.src}
}

// EntityState is an entity as plain data.
type EntityState struct {
	ID string
	Fields
	// T0 is the tick of a projectile's launch, and 0 for any other entity.
	T0 int
	// G is the pull on a projectile along -z, in units a second squared.
	G float32
	// Src is the id of the player who launched a projectile, or empty.
	Src string
}

// MarshalJSON writes every field as it is stored, under its name in the SDK.
func (s EntityState) MarshalJSON() ([]byte, error) {
	rest := map[string]any{"visibleTo": s.VisibleTo.plain()}
	for name, v := range s.customValues() {
		rest[name] = v
	}
	var text []byte
	for _, part := range []any{s, rest} {
		data, err := DataOf(part)
		if err == nil {
			data, err = data.MarshalJSON()
		}
		if err != nil {
			return nil, err
		}
		if text != nil { // the two objects become one
			text, data[0] = text[:len(text)-1], ','
		}
		text = append(text, data...)
	}
	return text, nil
}
