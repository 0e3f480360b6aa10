// Package preset holds the movement that a server simulates and every client
// replays to the bit. A room names a preset in its config, and the engine runs
// it for each input, on both sides.
package preset

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/sim/collide"
)

// MaxDT is the longest step, in seconds. A longer one is cut to this.
const MaxDT = 0.1

// Body is the part of an entity that movement reads and writes. Z is up.
type Body struct {
	X, Y, Z    float32 // world units
	VX, VY, VZ float32 // units a second
	Yaw, Pitch float32 // radians; yaw 0 faces +x and grows toward +y
	Duck       float32 // 0 standing to 1 fully ducked
	Cap        float32 // multiplies the top speed, from 0 to 4
	Spin       float32 // radians a second
	Fuel       float32 // 0 to 1
	MState     uint32  // OnGround, Ducking and JumpHeld
}

// Params are a preset's parameters by name. Those left out take their defaults.
type Params map[string]float64

// Preset is one kind of movement with its parameters settled. Only [New] makes one: a
// game's own movement is a function that its OnInput calls.
type Preset interface {
	// Step moves the body by one input that lasts dt seconds.
	Step(body *Body, input Input, dt float64)
	// Params returns every parameter, defaults included.
	Params() Params
	// TopSpeed is how fast input alone moves a body, in units a second. It
	// gives the scale against which a prediction error is small or large.
	TopSpeed() float64
	// UsesWorld says whether it collides with a world. Until In gives it one, that is the empty world.
	UsesWorld() bool
	// In returns the same preset, moving in that world. If it uses one, its
	// parameter "world" is then that world's hash.
	In(world *collide.World) Preset
	// Hull returns the box that the body fills, ducked or not, if the preset gives it one.
	Hull(body *Body) (hull collide.Hull, ok bool)

	sealed()
}

// New returns the named preset, or says which name or parameter is wrong.
func New(name string, params Params) (Preset, error) {
	if _, given := params[turnStick]; given && name != "vehicle" {
		return newTurned(name, params)
	}
	var table []param
	var build func(Params) Preset
	switch name {
	case "topdown":
		table, build = topdownParams(), newTopdown
	case "firstperson":
		table, build = firstpersonParams(), newFirstperson
	case "vehicle":
		table, build = vehicleParams(), newVehicle
	default:
		return nil, fmt.Errorf("unknown preset %q; %s", name, suggest.Hint(name, []string{"topdown", "firstperson", "vehicle"}))
	}
	resolved, err := resolve(table, params)
	if err != nil {
		return nil, fmt.Errorf("preset %s: %w", name, err)
	}
	return build(resolved), nil
}

// param is one row of a preset's parameter table.
type param struct {
	name      string
	fallback  float64
	low, high float64
	aboveLow  bool // low itself is out of range
	whole     bool
}

func resolve(table []param, given Params) (Params, error) {
	resolved := Params{}
	names := make([]string, len(table))
	for i, p := range table {
		value, ok := given[p.name]
		if !ok {
			value = p.fallback
		}
		if !p.allows(value) {
			return nil, fmt.Errorf("parameter %q is %v; it must be %s", p.name, value, p.span())
		}
		names[i], resolved[p.name] = p.name, value
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := resolved[name]; !ok {
			return nil, fmt.Errorf("unknown parameter %q; %s", name, suggest.Hint(name, names))
		}
	}
	return resolved, nil
}

func (p param) allows(value float64) bool {
	return (value > p.low || value == p.low && !p.aboveLow) && value <= p.high && (!p.whole || value == math.Floor(value))
}

func (p param) span() string {
	form := "from %s to %s"
	if p.aboveLow {
		form = "above %s and at most %s"
	} else if p.whole {
		form = "a whole number from %s to %s"
	}
	return fmt.Sprintf(form, strconv.FormatFloat(p.low, 'f', -1, 64), strconv.FormatFloat(p.high, 'f', -1, 64))
}
