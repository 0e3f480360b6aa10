package room

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/sim/fixed"
	"github.com/sametick/sametick/sim/preset"
)

// maxOptions is the most bytes of a room's options.
const maxOptions = 4 << 10

// RestartEvent is the type of the event that clients get between two rounds.
const RestartEvent = "$restart"

// ErrOptions is in the error for options that a game's Setup turned down.
var ErrOptions = errors.New("bad options")

// round is what a room runs under until its next restart.
type round struct {
	options  Data
	config   Config
	movement preset.Preset // nil without a preset
	schema   *field.Schema
	identity *byte // the same in a room that has copied the round
}

// setUp runs a game's Setup over its config, on a state that has seen nothing else.
func (r *Room) setUp(game Game, options Data) (next round, err error) {
	if len(options) > maxOptions {
		return next, fmt.Errorf("%w: they take %d bytes; the limit is %d", ErrOptions, len(options), maxOptions)
	}
	next.options, next.identity = slices.Clone(options), new(byte)
	setup := hooksOf(game).Setup
	hook := "Config"
	fault, failed := attempt(game, func() {
		if next.config = game.Config(); setup != nil {
			hook, next.config = "Setup", next.config.clone()
			err = setup(&next.config, next.options)
		}
	})
	switch {
	case failed:
		fault.Hook = r.spelled(hook)
		return next, fault
	case err != nil:
		return next, fmt.Errorf("%w: %w", ErrOptions, err)
	}
	next.config.Sync = cmp.Or(r.sync, next.config.Sync)
	if next.config, next.movement, err = next.config.resolve(); err == nil {
		next.schema, err = next.config.schema()
	}
	if err != nil && setup != nil && len(options) > 0 {
		err = fmt.Errorf("%w: %w", ErrOptions, err)
	}
	return next, err
}

// restart is a round that has been set up, on a state of its own.
type restart struct {
	round
	state reflect.Value // a pointer; unset for a guest, whose Setup changes no state
}

// prepare sets a round up on a copy of the state that the game was made with.
// The copy keeps the game's scratch fields.
func (r *Room) prepare(options Data) (*restart, error) {
	if r.guest != nil {
		next, err := r.setUp(r.game, options)
		return &restart{round: next}, err
	}
	game := reflect.ValueOf(r.game).Elem()
	next := &restart{state: reflect.New(game.Type())}
	next.state.Elem().Set(game)
	first, err := value.Parse(r.firstState, value.StateDepth)
	if err == nil {
		err = first.Assign(next.state.Interface())
	}
	if err == nil {
		copied, _ := next.state.Interface().(Game)
		next.round, err = r.setUp(copied, options)
	}
	return next, err
}

// Restart begins another round at the end of the tick. The game's state goes back
// to what it was made with, and every entity goes. Then Setup, Init and each
// player's OnJoin run again. Connections, seats and teams stay.
//
// Nil keeps the options. It is refused if Setup turns them down, or changes
// TickHz, Precision, Fields, Inputs, Sync or Rollback, or drops a seat that is taken.
// It is also refused while Frame is 0. Of two calls in a tick, the later one counts.
func (ctx *Ctx) Restart(options any) {
	r := ctx.room
	if r.checkWritable("restart"); r.startedAt == r.tick {
		refusef("restart: the round is only just starting")
	}
	encoded := r.options
	if options != nil {
		encoded = encodeWithin("restart", options, maxOptions)
	}
	next, err := r.prepare(encoded)
	if err != nil {
		refuseDataf("restart: %w", err)
	}
	was, now := &r.config, &next.config
	switch {
	case now.TickHz != was.TickHz || now.Precision != was.Precision || !reflect.DeepEqual(next.schema, r.schema):
		refuseDataf("restart: config.TickHz, Precision, Fields and Inputs are fixed for a room's life")
	case now.Sync != was.Sync || now.Rollback != was.Rollback:
		refuseDataf("restart: config.Sync and config.Rollback are fixed for a room's life")
	case len(r.players) > 0 && now.MaxPlayers < r.players[len(r.players)-1].Seat:
		refuseDataf("restart: config.MaxPlayers would be %d, and seat %d is taken", now.MaxPlayers, r.players[len(r.players)-1].Seat)
	}
	r.next = next
}

// adopt makes a prepared round and its state the room's own.
func (r *Room) adopt(next *restart) {
	if r.guest == nil {
		reflect.ValueOf(r.game).Elem().Set(next.state.Elem())
	}
	r.enter(next.round)
}

func (r *Room) enter(next round) {
	r.round = next
	r.history, r.table.schema, r.table.tickHz = r.historyTicks(), r.schema, r.config.TickHz
	r.ctx.Math, _ = fixed.New(r.config.FixedScale) // the config has been checked
	r.ctx.DT, r.ctx.Options, r.ctx.World = 1/float64(r.config.TickHz), r.options, r.config.World
	r.ctx.Config = r.config.clone()
}

// begin runs Init, and OnJoin for those who are already seated.
func (r *Room) begin() {
	r.sharing.ready()
	r.initing, r.startedAt, r.ctx.Frame, r.acting = true, r.tick, 0, acting{}
	if r.hooks.Init != nil {
		r.guard("Init", func() { r.hooks.Init(&r.ctx) })
	}
	r.initing = false
	for _, p := range r.players {
		r.greet(p)
	}
}

func (r *Room) restart() {
	r.table.walk("", func(e *Entity) bool {
		r.table.remove(e)
		return true
	})
	for _, p := range r.players {
		p.Body, p.Viewpoint, p.Frozen, p.private = "", "", false, p.private[:0]
		p.trail.Clear()
	}
	if r.guest != nil {
		_ = r.guest.SetState(nil) // a guest that cannot do even that fails in its next hook
	}
	r.adopt(r.next)
	r.next, r.listing = nil, Listing{}
	r.outcome.Events = append(r.outcome.Events, Event{Type: RestartEvent, Data: r.options})
	r.begin()
}
