package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/script/internal/quickjs"
	"github.com/sametick/sametick/sim/collide"
)

// maxWorld is the most bytes of a world's encoding. The largest that collide takes is under half of it.
const maxWorld = 8 << 20

// settings are a module's config. Where room.Config reads 0 as the default, a module means 0.
type settings struct {
	TickHz, MaxPlayers, MaxEntities *int
	MaxSpectators, ReconnectSeconds *int
	Precision                       *float64
	Preset                          room.Preset
	LagComp                         *room.LagComp
	ViewRadius                      float64
	Version                         string
	Inputs                          []string
	Fields                          map[string]struct {
		Type             room.FieldType
		OwnerOnly, Blend bool
	}
	Sync     room.Sync
	Rollback struct {
		InputDelay    int
		MaxPrediction *int
	}
	FixedScale *int
}

// configOf reads and checks a module's config.
func (g *game) configOf(given quickjs.Value, world *collide.World) (room.Config, error) {
	var s settings
	encoded, err := (&value.Encoder{Limit: 64 << 10}).Append(nil, g.message(given))
	node, _ := value.Parse(encoded, value.MessageDepth)
	if err = cmp.Or(err, node.Unknown(reflect.TypeOf(s)), node.Assign(&s)); err != nil {
		text, named := strings.CutPrefix(err.Error(), "field ")
		if !named {
			return room.Config{}, fmt.Errorf("config is %s; it must be an object of plain data", g.js.Describe(given))
		}
		return room.Config{}, errors.New("config." + text)
	}
	c := room.Config{Preset: s.Preset, ViewRadius: s.ViewRadius, Version: s.Version, Inputs: s.Inputs, World: world}
	c.Sync, c.Rollback.InputDelay = s.Sync, s.Rollback.InputDelay
	if s.LagComp != nil {
		c.LagComp = room.LagComp{Buttons: s.LagComp.Buttons, MaxMs: cmp.Or(s.LagComp.MaxMs, 600)}
	}
	if fields := node.Member("fields"); fields != nil {
		for _, name := range fields.Keys() {
			f := s.Fields[name]
			c.Fields = append(c.Fields, room.Field{Name: name, Type: f.Type, OwnerOnly: f.OwnerOnly, Blend: f.Blend})
		}
	}
	err = cmp.Or(
		setting("tickHz", s.TickHz, &c.TickHz, 0),
		setting("maxPlayers", s.MaxPlayers, &c.MaxPlayers, 0),
		setting("maxEntities", s.MaxEntities, &c.MaxEntities, 0),
		setting("maxSpectators", s.MaxSpectators, &c.MaxSpectators, room.NoSpectators),
		setting("reconnectSeconds", s.ReconnectSeconds, &c.ReconnectSeconds, room.NoReconnect),
		setting("precision", s.Precision, &c.Precision, room.Exact),
		setting("rollback.maxPrediction", s.Rollback.MaxPrediction, &c.Rollback.MaxPrediction, 0),
		setting("fixedScale", s.FixedScale, &c.FixedScale, 0),
	)
	if err != nil {
		return c, err
	}
	return c, checkConfig(c)
}

// setting copies a number that was given. Zero is how a room spells a 0, or 0 if it takes none.
func setting[T int | float64](name string, given, into *T, zero T) error {
	switch {
	case given == nil:
	case *given > 0:
		*into = *given
	case zero == 0:
		return fmt.Errorf("config.%s is %v; it must be above 0", name, *given)
	case *given == 0:
		*into = zero
	default:
		return fmt.Errorf("config.%s is %v; it must be 0 or more", name, *given)
	}
	return nil
}

// config is the round's as a module would write it, with its defaults filled in.
func (g *game) config(quickjs.Args) quickjs.Value {
	c, fields := &g.ctx.Config, g.js.Hold(g.js.NewObject())
	for _, f := range c.Fields {
		kind := "f32"
		if f.Type == room.I32 {
			kind = "i32"
		}
		g.js.DefineKey(fields, f.Name, g.plain(map[string]any{"type": kind, "ownerOnly": f.OwnerOnly, "blend": f.Blend}))
	}
	members := map[string]any{
		"tickHz": c.TickHz, "maxPlayers": c.MaxPlayers, "maxSpectators": max(c.MaxSpectators, 0), "maxEntities": c.MaxEntities,
		"precision": max(c.Precision, 0), "reconnectSeconds": max(c.ReconnectSeconds, 0),
		"inputs": append([]string{}, c.Inputs...), "version": c.Version, "sync": string(c.Sync),
		"rollback": c.Rollback, "fixedScale": c.FixedScale,
	}
	if c.Preset.Name != "" {
		members["preset"] = c.Preset
	}
	if c.LagComp != (room.LagComp{}) {
		members["lagComp"] = c.LagComp
	}
	if c.ViewRadius > 0 {
		members["viewRadius"] = c.ViewRadius
	}
	config := g.plain(members)
	g.js.DefineKey(config, "fields", fields.Dup())
	return config
}

// configured is a game that is nothing but a config.
type configured struct {
	config room.Config `json:"-"`
}

func (c *configured) Config() room.Config { return c.config }

// checkConfig has a room check a config, since only a room knows all that it takes.
func checkConfig(c room.Config) error {
	if _, err := room.New(&configured{c}, room.Header{}); err != nil {
		return errors.New(respell(err.Error()))
	}
	return nil
}

var (
	goName  = regexp.MustCompile(`\bconfig(\.[A-Z]\w*)+|\b(On(Admit|Join|Input|Command)|Init|Step|Precision|Fields|Inputs)\b`)
	keyName = regexp.MustCompile(`^config(?:\.(\w+))+`)
)

// respell gives the names in a room's message as a module writes them.
func respell(message string) string {
	return goName.ReplaceAllStringFunc(message, func(name string) string {
		parts := strings.Split(name, ".")
		for i, part := range parts {
			parts[i] = strings.ToLower(part[:1]) + part[1:]
		}
		return strings.Join(parts, ".")
	})
}

// keyIn is the key that an error about a config is about.
func keyIn(err error) string {
	if found := keyName.FindStringSubmatch(err.Error()); found != nil {
		return found[1]
	}
	if strings.Contains(err.Error(), "preset") {
		return "preset"
	}
	return "config"
}

// worldOf builds a module's world, from its lists or from what createWorld gave.
func (g *game) worldOf(given quickjs.Value) (*collide.World, error) {
	if given.IsNullish() {
		return nil, nil
	}
	if g.js.ClassOf(given) == quickjs.Instance {
		lists := g.js.Hold(g.js.NewObject())
		for _, name := range []string{"boxes", "ramps"} {
			g.js.DefineKey(lists, name, g.member(given, name).Dup())
		}
		given = lists
	}
	encoded, err := (&value.Encoder{Limit: maxWorld}).Append(nil, g.message(given))
	if err == nil {
		encoded, err = room.Data(encoded).MarshalJSON()
	}
	if err != nil {
		return nil, fmt.Errorf("world: %w", err)
	}
	return collide.Parse(encoded)
}
