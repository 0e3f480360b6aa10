// Package behavior makes a game of a scene: entities, with behaviours attached. It is the
// Go form of the SDK's sametick/behavior, with the same rules and the same results.
//
// [Define] turns a [Scene] into an ordinary room game, which runs unchanged under authority
// and under rollback. All that an instance of a [Behavior] remembers goes in ctx.State.
//
// A hook that panics is a fault that names the behaviour, the entity and the line, and
// the other behaviours' tick goes on. A call that is refused panics too.
package behavior

import (
	"fmt"
	"reflect"
	"runtime"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/fixed"
)

// Vec3 is a point or a direction, in metres. Z is up.
type Vec3 = room.Vec3

// None is the state or the props of a behaviour that has none.
type None struct{}

// Behavior is a script that entities carry. State and Props are plain data, as a
// room's state is. Each hook may be left out. Rooms share it, so it must never change.
type Behavior[State, Props any] struct {
	// Name is its own in the scene. Faults and the re-simulation check give it.
	Name string
	// ConfirmedOnly skips every guessed tick, but for Init and Dispose, so it sees each tick once.
	ConfirmedOnly bool

	// Init runs when its entity is spawned. At a round's start, every entity of the scene is there first.
	Init func(ctx *Ctx[State, Props])
	// Update runs once a tick, in attach order. dt is in seconds.
	Update func(ctx *Ctx[State, Props], dt float64)
	// UpdateAll runs in place of Update: once a tick, at the first instance's place, with that instance's ctx.
	UpdateAll func(ctx *Ctx[State, Props], dt float64, batch Batch[State])
	// OnEvent runs at the end of the tick, for each event that is for its entity or for all.
	OnEvent func(ctx *Ctx[State, Props], event Event)
	// Listeners follow OnEvent, each for the events of its name. An instance has them from
	// its Init until [Events.Off].
	Listeners map[string]func(ctx *Ctx[State, Props], event Event)
	// Dispose runs when its entity is despawned, the round restarts or the room closes.
	Dispose func(ctx *Ctx[State, Props])
}

// Batch is every instance of a behaviour, in attach order.
type Batch[State any] struct {
	Entities []*Entity
	States   []*State
}

// Ctx is one instance's access to its scene. It is good until the hook returns, and so
// is every entity and slice that it gives.
type Ctx[State, Props any] struct {
	_ value.Handle
	// State is all that the instance remembers. It starts as zero.
	State *State
	// Props are only for reading: rooms share what they point to.
	Props  Props
	Entity *Entity
	*Services
}

// Services are the part of a [Ctx] that is the same for every behaviour, so a function
// that several of them call can take it.
type Services struct {
	_         value.Handle
	World     World
	Events    Events
	Time      Time
	Players   Players
	Audio     Audio
	Particles Particles
	HUD       HUD
	UI        UI
	Page      Page
	Save      Save
	Session   Session
	// Math is fixed-point maths at the config's FixedScale.
	Math fixed.Math

	stage *stage
}

// Input is that of the seat whose figure the entity is. Without one it is all 0.
func (v *Services) Input() Input { return v.stage.inputOf(v.stage.actor.entity.template.Player) }

// Log writes a line to the server's log, as fmt.Println would.
func (v *Services) Log(args ...any) { v.stage.room.Log(args...) }

// Use is a behaviour as an entity carries it: a *[Behavior], with zero props, or what its With returns.
type Use interface {
	use() (kind, any)
}

// With returns the behaviour with its props.
func (b *Behavior[State, Props]) With(props Props) Use { return withProps{b, props} }

func (b *Behavior[State, Props]) use() (kind, any) { return b, *new(Props) }

type withProps struct {
	kind  kind
	props any
}

func (w withProps) use() (kind, any) { return w.kind, w.props }

// kind is a Behavior, whatever its types.
type kind interface {
	name() string
	check() error
	takes(props any) bool
	hookFiles() []string
	// listType is that of its instances in a room's state.
	listType() reflect.Type
	newColumn(s *stage) column
}

func (b *Behavior[State, Props]) name() string {
	if b == nil {
		return ""
	}
	return b.Name
}

func (b *Behavior[State, Props]) check() error {
	if b.Update != nil && b.UpdateAll != nil {
		return fmt.Errorf("behaviour %q has both Update and UpdateAll; keep one", b.Name)
	}
	if err := value.Check(reflect.TypeFor[State]()); err != nil {
		return fmt.Errorf("the state of behaviour %q: %w", b.Name, err)
	}
	if err := value.Check(reflect.TypeFor[Props]()); err != nil {
		return fmt.Errorf("the props of behaviour %q: %w", b.Name, err)
	}
	return nil
}

func (b *Behavior[State, Props]) takes(props any) bool {
	_, ok := props.(Props)
	return ok
}

func (b *Behavior[State, Props]) hookFiles() (files []string) {
	hooks := []any{b.Init, b.Update, b.UpdateAll, b.OnEvent, b.Dispose}
	for _, listener := range b.Listeners {
		hooks = append(hooks, listener)
	}
	for _, hook := range hooks {
		if code := runtime.FuncForPC(reflect.ValueOf(hook).Pointer()); code != nil {
			file, _ := code.FileLine(code.Entry())
			files = append(files, file)
		}
	}
	return files
}

func (b *Behavior[State, Props]) listType() reflect.Type {
	return reflect.TypeFor[[]*instance[State, Props]]()
}
