package room

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// Config is a game's settings. A zero field takes its default.
type Config struct {
	// TickHz is the ticks in a second, from 10 to 128. The default is 30.
	TickHz int
	// MaxPlayers is the seats in a room, from 1 to 256. The default is 16.
	MaxPlayers int
	// MaxSpectators is how many may watch, up to 256. [NoSpectators] lets none. The default
	// is 16, but none under a ViewRadius, which does not bind a spectator.
	MaxSpectators int
	// Preset moves each player's body, and lets their client predict it.
	Preset Preset
	// World is the solids that bodies move through and shots stop at. Nil is an empty one.
	// Build it once, and not for each room.
	World *collide.World
	// Fields are up to 32 more numbers for each entity.
	Fields []Field
	// Inputs names up to 8 more axes for each input, held to ±1 like the stick.
	Inputs []string
	// ViewRadius, when set, is how far each player sees from their body or their viewpoint.
	ViewRadius float64
	// LagComp turns rewinding on, when either of its fields is set.
	LagComp LagComp
	// Precision is the step, in world units, in which other bodies' positions and
	// velocities travel. The default is 1/256. [Exact] sends every bit.
	Precision float64
	// MaxEntities is the most entities in a room, up to 65,536. The default is 1,024.
	MaxEntities int
	// ReconnectSeconds is how long a seat outlives its connection, up to 3,600.
	// The default is 30. [NoReconnect] frees the seat at once.
	ReconnectSeconds int
	// Version, when set, refuses a client that says it was built for another.
	Version string
	// Sync says who simulates. The default is [Authority].
	Sync Sync
	// Rollback tunes that model, and does nothing under the other.
	Rollback RollbackConfig
	// FixedScale is the integer that stands for 1, and for a whole turn, in fixed-point
	// maths. It is from 4 to 16,777,216, and the default is 1,000.
	FixedScale int
}

// Settings whose zero would otherwise mean the default.
const (
	Exact        = -1 // for Config.Precision
	NoReconnect  = -1 // for Config.ReconnectSeconds
	NoSpectators = -1 // for Config.MaxSpectators
)

// Preset names a kind of movement, such as "topdown", and its parameters.
type Preset struct {
	Name   string
	Params preset.Params
}

// LagComp says which shots are tested against what their shooter saw. Commands
// always are, once it is on.
type LagComp struct {
	// Buttons are the bits that make an input carry its view.
	Buttons uint32
	// MaxMs is the furthest back that a view may be, up to 2,000. The default is 600.
	MaxMs int
}

// clone returns a config that a hook can write to, without changing the original.
func (c Config) clone() Config {
	params := preset.Params{}
	maps.Copy(params, c.Preset.Params)
	c.Preset.Params, c.Fields, c.Inputs = params, slices.Clone(c.Fields), slices.Clone(c.Inputs)
	return c
}

// resolve fills in the defaults, and builds the preset if there is one.
func (c Config) resolve() (Config, preset.Preset, error) {
	c.TickHz = cmp.Or(c.TickHz, 30)
	c.MaxPlayers = cmp.Or(c.MaxPlayers, 16)
	if c.MaxSpectators == 0 && c.ViewRadius > 0 {
		c.MaxSpectators = NoSpectators
	}
	c.MaxSpectators = cmp.Or(c.MaxSpectators, 16)
	c.Precision = cmp.Or(c.Precision, 1.0/256)
	c.MaxEntities = cmp.Or(c.MaxEntities, 1024)
	c.ReconnectSeconds = cmp.Or(c.ReconnectSeconds, 30)
	c.FixedScale = cmp.Or(c.FixedScale, 1000)
	if c.LagComp.Buttons != 0 {
		c.LagComp.MaxMs = cmp.Or(c.LagComp.MaxMs, 600)
	}
	err := errors.Join(
		within("config.TickHz", c.TickHz, 10, 128),
		within("config.MaxPlayers", c.MaxPlayers, 1, 256),
		within("config.MaxSpectators", c.MaxSpectators, NoSpectators, 256),
		within("config.ViewRadius", c.ViewRadius, 0, field.MaxMagnitude),
		within("config.MaxEntities", c.MaxEntities, 1, field.MaxEntities),
		within("config.ReconnectSeconds", c.ReconnectSeconds, NoReconnect, 3600),
		within("config.LagComp.Buttons", c.LagComp.Buttons, 0, 1<<24-1),
		within("config.LagComp.MaxMs", c.LagComp.MaxMs, 0, 2000),
		within("config.FixedScale", c.FixedScale, 4, 1<<24),
	)
	if err == nil {
		err = c.resolveSync()
	}
	if c.Precision != Exact {
		err = errors.Join(err, within("config.Precision", c.Precision, 1e-6, 1e3))
	}
	if err != nil || c.Preset.Name == "" && len(c.Preset.Params) == 0 {
		return c, nil, err
	}
	movement, err := preset.New(c.Preset.Name, c.Preset.Params)
	if err == nil {
		movement = movement.In(c.World)
		c.Preset.Params = movement.Params()
	}
	return c, movement, err
}

func within[T cmp.Ordered](name string, v, low, high T) error {
	if v >= low && v <= high {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be from %v to %v", name, v, low, high)
}
