package behavior

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/room"
)

// game is a scene as a room's game. Its fields are the scene's state.
type game struct {
	Seed uint32
	// Behaviors points to a struct of the blueprint's type lists.
	Behaviors value.Typed
	// Entities are in the order of spawning.
	Entities []entityRecord
	// Seats are in seat order.
	Seats []seatRecord
	// Figures are by seat, from seat 1: an entity's id, or empty.
	Figures []string
	// Events wait for the next tick's delivery.
	Events []keptEvent
	// Timers have the soonest first, and then the order of their making.
	Timers    []timer
	LastTimer int
	// Serials are the last number in a made-up id, by what precedes it.
	Serials map[string]int
	// Requests are what the scene's Init asked of pages. They wait for the first tick.
	Requests []request
	// Effects counts the tick's sounds and particles.
	Effects int
	// Backlog says that the last tick left events over.
	Backlog    bool
	Restarting bool
	View       Shared
	// Shared is View, encoded when it changes.
	Shared room.Data

	plan    *blueprint                          `json:"-"`
	planned room.Data                           `json:"-"` // the options that plan is for
	planFor func(room.Data) (*blueprint, error) `json:"-"` // nil if options do not matter
	stage   *stage                              `json:"-"`
	// waiting takes the seats that have yet to press through a restart, within its tick.
	waiting []int `json:"-"`
}

// entityRecord is what the room's entity does not hold.
type entityRecord struct {
	ID string
	// From is its template: empty for the scene's entity of this id, a prefab's name, or JSON.
	From string
	// Tags are between spaces.
	Tags string
	// Scripted and Off are its controller's.
	Scripted, Off bool
	// Born is the room's tick at its spawn, if it has an animator.
	Born int
	// Effects counts the handles given out for it. A guessed tick skips ConfirmedOnly behaviours, so theirs count apart.
	Effects, FinalEffects int
}

func (g *game) Config() room.Config { return g.plan.config }

// HookFiles tells validate where the author's code is.
func (g *game) HookFiles() (files []string) {
	for _, k := range g.plan.kinds {
		files = append(files, k.hookFiles()...)
	}
	return files
}

// Setup also runs before a restore, on a copy of the game.
func (g *game) Setup(config *room.Config, options room.Data) error {
	if g.planFor != nil && !bytes.Equal(options, g.planned) {
		plan, err := g.planFor(options)
		if err != nil {
			return err
		}
		g.plan, g.planned = plan, options
	}
	*config = g.plan.config
	g.Behaviors, g.stage = reflect.New(g.plan.lists).Interface(), newStage(g.plan)
	return nil
}

func (g *game) Init(ctx *room.Ctx) {
	waiting := g.waiting
	g.Seed, g.waiting = uint32(ctx.Random()*(1<<32)), nil
	g.Figures, g.Serials, g.View = make([]string, ctx.Config.MaxPlayers), map[string]int{}, g.plan.firstView()
	g.enter(ctx, func(s *stage) {
		s.viewChanged = true
		for _, p := range ctx.Players {
			if s.addSeat(p); !slices.Contains(waiting, p.Seat) {
				s.fillSeat(p.Seat) // a seat that outlives a restart is no news
			}
		}
		s.populate()
	})
}

func (g *game) OnJoin(ctx *room.Ctx, p *room.Player) {
	if g.seatHeldBy(p) != nil {
		return
	}
	g.enter(ctx, func(s *stage) {
		if s.addSeat(p); !g.plan.joinByPress {
			s.fillSeat(p.Seat)
			s.announce(PlayerJoined, p.Seat)
		}
	})
}

func (g *game) OnLeave(ctx *room.Ctx, p *room.Player, _ room.LeaveReason) {
	g.enter(ctx, func(s *stage) { s.emptySeat(p.Seat) })
}

func (g *game) OnInput(ctx *room.Ctx, p *room.Player, input room.Input) {
	seat := g.seatHeldBy(p)
	if seat == nil {
		return
	}
	if seat.record(&input); seat.Waiting && (input.Buttons != 0 || input.MoveX != 0 || input.MoveY != 0) {
		g.enter(ctx, func(s *stage) {
			s.fillSeat(p.Seat)
			s.announce(PlayerJoined, p.Seat)
		})
	}
}

// OnCommand delivers at once, so that a panic which it causes counts against its sender.
func (g *game) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	g.enter(ctx, func(s *stage) { s.deliver(&Event{Name: Command, data: CommandData{p.Seat, name, data}}) })
}

func (g *game) OnMessage(ctx *room.Ctx, name string, data room.Data) {
	g.enter(ctx, func(s *stage) { s.queue = append(s.queue, Event{Name: Message, data: MessageData{name, data}}) })
}

func (g *game) Step(ctx *room.Ctx) { g.enter(ctx, (*stage).step) }

func (g *game) OnClose(ctx *room.Ctx) { g.enter(ctx, (*stage).disposeAll) }

func (s *stage) step() {
	g := s.game
	for _, r := range g.Requests {
		s.send(r.Source, r.Type, r.Data, r.Player)
	}
	g.Requests = nil
	s.takeKeptEvents()
	s.update()
	s.fireTimers()
	s.deliverAll()
	for i := range g.Seats {
		g.Seats[i].Pressed, g.Seats[i].Released = 0, 0
	}
	if g.Restarting {
		s.restart()
	}
	g.Effects = 0
}

func (s *stage) restart() {
	g := s.game
	for i := range g.Seats {
		if g.Seats[i].Waiting {
			g.waiting = append(g.waiting, g.Seats[i].Player)
		}
	}
	defer func() { g.waiting, g.Restarting = nil, false }() // the next round has its own copy by then
	s.room.Restart(nil)
	s.disposeAll()
}

// Session is the match as a whole.
type Session struct{ stage *stage }

// Restart builds the scene again when the tick ends. Only the seats are kept.
func (v Session) Restart() {
	if v.stage.room.Frame == 0 {
		refusef("restart: the round is only just starting")
	}
	v.stage.game.Restarting = true
}

// Report is the room's, for the studio's backend.
func (v Session) Report(name string, data any) { v.stage.room.Report(name, data) }
