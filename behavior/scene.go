package behavior

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

// Scene is a game as its author writes it. Each field may be left out.
type Scene struct {
	// Config is a room's. Here TickHz is 60, MaxPlayers 4, MaxEntities 1,024 more than the scene
	// has, and Preset firstperson in metres, with a stick that turns with the view. Without a World,
	// a scene whose entities or prefabs have a controller gets a floor at z = 0.
	Config room.Config
	// Entities are spawned in this order at the start of each round. Each needs an ID.
	Entities []Spec
	// Prefabs are what entities start from. They have no ID, Prefab, Position, Velocity, Yaw or Props.
	Prefabs map[string]Spec
	// Behaviors are those that only [World.Spawn] attaches. The others are found in the entities and prefabs.
	Behaviors []Use
	// JoinByPress fills a player's seat at their first button or push of the stick, and not at their join.
	JoinByPress bool
	// Strings are the texts of the HUD and the screens, by key.
	Strings map[string]string
	// Screens are registered at the start of each round.
	Screens []Screen
	Rigs    map[string]Rig
}

// Define checks a scene, and returns what makes its game, once for each room.
// An error names the field. The scene's props must not change afterwards.
func Define(scene Scene) (newGame func() room.Game, err error) {
	plan, err := readScene(&scene)
	if err != nil {
		return nil, err
	}
	return func() room.Game { return &game{plan: plan} }, nil
}

// DefineWith is [Define] for a scene that is made from a room's options. Those are decoded
// strictly, and cannot be trusted: an error turns them down. It first tries the zero options.
func DefineWith[Options any](build func(Options) (Scene, error)) (newGame func() room.Game, err error) {
	planFor := func(data room.Data) (*blueprint, error) {
		var options Options
		if err := data.DecodeStrict(&options); err != nil {
			return nil, err
		}
		scene, err := build(options)
		if err != nil {
			return nil, err
		}
		return readScene(&scene)
	}
	plan, err := planFor(nil)
	if err != nil {
		return nil, err
	}
	return func() room.Game { return &game{plan: plan, planFor: planFor} }, nil
}

// Must panics at the error of [Define] or [DefineWith], for a package variable.
func Must(newGame func() room.Game, err error) func() room.Game {
	if err != nil {
		panic(err)
	}
	return newGame
}

// spareEntities is room for what play spawns, besides the scene's own.
const spareEntities = 1024

// standardHull is that of a scene's firstperson, and of a controller under a preset that has none.
var standardHull = collide.Hull{Radius: 0.4, Height: 1.8}

// blueprint is a checked scene. It never changes, so rooms share it.
type blueprint struct {
	config      room.Config
	hull        collide.Hull
	joinByPress bool
	strings     map[string]string
	screens     []Screen
	rigs        map[string]*skeleton
	prefabs     map[string]*template
	entities    map[string]*template
	ids         []string // in the scene's order

	kinds  []kind
	byName map[string]int // into kinds
	// lists is a struct with the instances of each kind.
	lists reflect.Type
}

func readScene(scene *Scene) (*blueprint, error) {
	b := &blueprint{
		config: scene.Config, joinByPress: scene.JoinByPress, strings: maps.Clone(scene.Strings),
		rigs: map[string]*skeleton{}, prefabs: map[string]*template{}, entities: map[string]*template{}, byName: map[string]int{},
	}
	for _, read := range []func(*Scene) error{b.readConfig, b.readKinds, b.readRigs, b.readPrefabs, b.readEntities, b.readScreens} {
		if err := read(scene); err != nil {
			return nil, fmt.Errorf("the scene's %w", err)
		}
	}
	walks := func(t *template) bool { return t.Controller != nil }
	if b.config.World == nil && slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Values(b.prefabs)), maps.Values(b.entities)), walks) {
		b.config.World, _ = collide.New(collide.Spec{Boxes: []collide.Box{{-1000, -1000, -1, 1000, 1000, 0}}}) // it is valid
	}
	return b, nil
}

func (b *blueprint) readConfig(scene *Scene) error {
	c := &b.config
	c.TickHz, c.MaxPlayers = cmp.Or(c.TickHz, 60), cmp.Or(c.MaxPlayers, 4)
	c.MaxEntities = cmp.Or(c.MaxEntities, min(field.MaxEntities, len(scene.Entities)+spareEntities))
	c.Preset.Name = cmp.Or(c.Preset.Name, "firstperson")
	params := preset.Params{}
	if c.Preset.Name == "firstperson" { // its own defaults are in inches
		params = preset.Params{
			"maxSpeed": 6.35, "airMaxWishSpeed": 0.76, "stopSpeed": 2, "gravity": 20, "jumpImpulse": 7.6, "maxVelocity": 90,
			"radius": standardHull.Radius, "standHeight": standardHull.Height, "crouchHeight": 1.35,
			"stepHeight": 0.45, "groundTrace": 0.06, "groundSnap": 0.025, "skin": 0.001,
		}
	}
	if c.Preset.Name != "vehicle" {
		params["turnStick"] = 1
	}
	maps.Copy(params, c.Preset.Params)
	c.Preset.Params = params
	movement, err := preset.New(c.Preset.Name, params)
	if err != nil {
		return fieldf("Config: %w", err)
	}
	b.hull = standardHull
	if hull, has := movement.Hull(&preset.Body{}); has {
		b.hull = hull
	}
	return nil
}

// readKinds lists the behaviours by name, so that the state's shape does not follow from where they are used.
func (b *blueprint) readKinds(scene *Scene) error {
	uses := slices.Clone(scene.Behaviors)
	for _, name := range slices.Sorted(maps.Keys(scene.Prefabs)) {
		uses = append(uses, scene.Prefabs[name].Behaviors...)
	}
	for i := range scene.Entities {
		uses = append(uses, scene.Entities[i].Behaviors...)
	}
	found := map[string]kind{}
	for _, use := range uses {
		if use == nil {
			return errors.New("behaviours include nil")
		}
		k, _ := use.use()
		if err := checkName(k.name()); err != nil {
			return fmt.Errorf("behaviours: the Name of a %T %w", k, err)
		}
		if known := found[k.name()]; known != nil && known != k {
			return fmt.Errorf("behaviours include two with the Name %q", k.name())
		}
		found[k.name()] = k
	}
	var lists []reflect.StructField
	for i, name := range slices.Sorted(maps.Keys(found)) {
		if err := found[name].check(); err != nil {
			return fmt.Errorf("behaviours: %w", err)
		}
		b.kinds, b.byName[name] = append(b.kinds, found[name]), i
		lists = append(lists, reflect.StructField{Name: fmt.Sprint("List", i), Type: found[name].listType()})
	}
	b.lists = reflect.StructOf(lists)
	return nil
}

func (b *blueprint) readRigs(scene *Scene) (err error) {
	for _, name := range slices.Sorted(maps.Keys(scene.Rigs)) {
		if b.rigs[name], err = readRig(scene.Rigs[name]); err != nil {
			return fieldf("Rigs[%q].%w", name, err)
		}
	}
	return nil
}

func (b *blueprint) readPrefabs(scene *Scene) (err error) {
	for _, name := range slices.Sorted(maps.Keys(scene.Prefabs)) {
		spec := scene.Prefabs[name]
		switch {
		case checkName(name) != nil || name[0] == '{':
			return fieldf("Prefabs[%q] needs a name of 1 to %d bytes, which does not start with {", name, field.MaxName)
		case spec.ID != "" || spec.Prefab != "" || spec.Position != Vec3{} || spec.Velocity != Vec3{} || spec.Yaw != 0 || spec.Props != nil:
			return fieldf("Prefabs[%q] has an ID, Prefab, Position, Velocity, Yaw or Props; only an entity does", name)
		}
		if b.prefabs[name], err = b.readTemplate(&spec, name); err != nil {
			return fieldf("Prefabs[%q].%w", name, err)
		}
	}
	return nil
}

func (b *blueprint) readEntities(scene *Scene) error {
	figures := map[int]string{}
	for i := range scene.Entities {
		spec := &scene.Entities[i]
		if err := checkName(spec.ID); err != nil {
			return fieldf("Entities[%d].ID %w", i, err)
		}
		t, err := b.readTemplate(spec, "")
		switch {
		case err != nil:
			return fieldf("Entities[%d].%w", i, err)
		case b.entities[spec.ID] != nil:
			return fieldf("Entities[%d].ID is %q, which an earlier entity has", i, spec.ID)
		case t.Player != 0 && figures[t.Player] != "":
			return fieldf("Entities[%d] is the figure of player %d, and so is %q", i, t.Player, figures[t.Player])
		}
		figures[t.Player], b.entities[spec.ID], b.ids = spec.ID, t, append(b.ids, spec.ID)
	}
	return nil
}

func (b *blueprint) readScreens(scene *Scene) error {
	for i, given := range scene.Screens {
		screen, err := b.readScreen(given)
		if err != nil {
			return fieldf("Screens[%d].%w", i, err)
		}
		b.screens = append(b.screens, screen)
	}
	return nil
}
