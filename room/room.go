package room

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/sametick/sametick/internal/backstage/door"
	"github.com/sametick/sametick/internal/value"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/sim/preset"
)

// Room is one match of a game. The server steps it; so can a test or a tool.
// One goroutine at a time may use it.
type Room struct {
	game       Game
	guest      guest // the game, if it is one
	hooks      hooks
	firstState []byte // the game's, as it was made
	sync       Sync   // the header's
	round
	history int // ticks of it to keep

	tick        int
	random      stream
	table       table
	players     []*Player // in seat order
	playersByID map[string]*Player
	faults      strikes
	closing     string // what players are told, once the room is to close
	startedAt   int    // the tick before the round's first
	listing     Listing
	reports     int
	sharing     sharing

	next      *restart // for the end of this tick
	initing   bool
	admitting bool
	ctx       Ctx
	acting    acting
	launches  int
	hits      []Hit
	posed     preset.Body // scratch, which would otherwise escape through the preset's interface
	mail      mailbag
	warm      warm.Set
	copying   copying
	outcome   Outcome
	changes   []change // of the last step
	shots     []door.Shot
}

// New checks a game, and runs its Setup and its Init. If Setup turns the options
// down, the error holds [ErrOptions]. A script that gets no room is released.
func New(game Game, header Header) (*Room, error) {
	guest, _ := game.(guest)
	r, err := open(game, guest, header)
	if err != nil && guest != nil {
		guest.Release()
	}
	return r, err
}

func open(game Game, guest guest, header Header) (*Room, error) {
	r := &Room{game: game, guest: guest, sync: header.Sync, random: newStream(header.Seed), table: newTable(), playersByID: map[string]*Player{}}
	if err := r.takeState(); err != nil {
		return nil, err
	}
	r.hooks = hooksOf(game)
	r.ctx = Ctx{room: r, Confirmed: true, Entities: Entities{room: r}, Projectiles: Projectiles{room: r}, Rewind: Rewind{room: r}}
	r.changes, r.shots, r.outcome.Events = make([]change, 0, batch), make([]door.Shot, 0, batch), make([]Event, 0, batch)
	r.hits, r.mail.data = make([]Hit, 0, batch), make([]byte, 0, 16*batch)
	r.ctx.Room.ID, r.ctx.Room.Code = header.ID, header.Code
	first, err := r.setUp(game, header.Options)
	if err != nil {
		return nil, err
	}
	r.enter(first)
	r.begin()
	if r.share(); len(r.outcome.Faults) > 0 {
		return nil, r.outcome.Faults[0]
	}
	r.remember()
	return r, nil
}

// takeState checks a game's struct, and notes its shared parts and how it was made.
func (r *Room) takeState() (err error) {
	if r.guest != nil {
		r.sharing = sharing{guest: r.guest, encoder: value.Encoder{Limit: maxDocument}}
		return nil
	}
	if err = checkGame(r.game); err != nil {
		return err
	}
	if r.sharing, err = sharingOf(r.game); err != nil {
		return err
	}
	if r.firstState, err = (&value.Encoder{State: true}).Append(nil, r.game); err != nil {
		return fmt.Errorf("the state of %T: %w", r.game, err)
	}
	return nil
}

// Config is the round's config with its defaults filled in.
func (r *Room) Config() Config { return r.config }

// Tick is the last tick stepped.
func (r *Room) Tick() int { return r.tick }

// Entities returns a copy of every entity, in the order of their ids.
func (r *Room) Entities() []EntityState {
	states := make([]EntityState, 0, r.table.count)
	r.table.walk("", func(e *Entity) bool {
		states = append(states, e.State())
		return true
	})
	slices.SortFunc(states, func(a, b EntityState) int { return cmp.Compare(a.ID, b.ID) })
	return states
}

// Each visits the entities in the order of their spawn. They are only for reading.
func (r *Room) Each(visit func(*Entity)) {
	for e := r.table.lists[amongAll].first; e != nil; e = e.links[amongAll].next {
		visit(e)
	}
}

// Players are those seated, in seat order. They are only for reading, and good until the next step.
func (r *Room) Players() []*Player { return r.players }

// Body is the entity that the input of the player with this id moves, or nil. It is only for reading.
func (r *Room) Body(playerID string) *Entity { return r.body(r.playersByID[playerID]) }

// Step runs one tick. Once the room has closed, it does nothing more.
func (r *Room) Step(frame *Frame) *Outcome {
	if ended := r.outcome.Closed; ended {
		r.outcome = Outcome{Tick: r.tick, Closed: true, Faulted: r.outcome.Faulted}
		r.changes, r.shots = nil, nil
		return &r.outcome
	}
	r.warm.Fetch()
	r.beginTick()
	r.ctx.Confirmed = !frame.Predicted
	for _, leave := range frame.Leaves {
		if p := r.playersByID[leave.Player]; p != nil {
			r.unseat(p, leave)
		}
	}
	for _, join := range frame.Joins {
		r.seat(join)
	}
	for i := 0; i < len(frame.Messages) && r.hooks.OnMessage != nil; i++ {
		r.acting = acting{}
		r.guard("OnMessage", func() { r.hooks.OnMessage(&r.ctx, frame.Messages[i].Name, frame.Messages[i].Data) })
	}
	for i := range frame.Turns {
		if p := r.playerAt(i, frame.Turns[i].Player); p != nil {
			p.turn, p.Away = &frame.Turns[i], frame.Turns[i].Away
		}
	}
	for _, p := range r.players {
		if p.turn != nil {
			r.play(p, p.turn)
			p.turn = nil
		}
	}
	if r.acting = (acting{}); r.hooks.Step != nil {
		r.guard("Step", func() { r.hooks.Step(&r.ctx) })
	}
	if frame.Close {
		r.close("the server closed the room")
	}
	r.endTick()
	r.noteWarm()
	return &r.outcome
}

// playerAt finds a player by id, and quickly if they are at this place in seat order.
func (r *Room) playerAt(guess int, id string) *Player {
	if guess < len(r.players) && r.players[guess].ID == id {
		return r.players[guess]
	}
	return r.playersByID[id]
}

func (r *Room) beginTick() {
	out := &r.outcome
	if r.tick > 0 { // the first outcome carries the logs and reports of Init
		out.Logs, out.Reports = out.Logs[:0], out.Reports[:0]
	}
	r.tick++
	r.ctx.Tick, r.ctx.Frame, out.Tick, r.launches = r.tick, r.tick-r.startedAt, r.tick, 0
	r.table.beginTick(r.tick)
	r.changes, r.shots, out.Events = r.changes[:0], r.shots[:0], out.Events[:0]
	out.Leaves, out.Faults = out.Leaves[:0], out.Faults[:0]
	r.mail.reset()
	for _, p := range r.players {
		p.heard = eventLoad{}
	}
	r.showPlayers()
}

// endTick does what hooks have put off. Each hook that this runs may put off more.
func (r *Room) endTick() {
	for toldClose := false; ; {
		kicked := slices.IndexFunc(r.players, func(p *Player) bool { return p.leave.Reason != "" })
		switch {
		case kicked >= 0:
			r.sharing.settle(r.players[kicked])
			r.unseat(r.players[kicked], r.players[kicked].leave)
		case r.closing != "" && !toldClose:
			if toldClose, r.acting = true, (acting{}); r.hooks.OnClose != nil {
				r.guard("OnClose", func() { r.hooks.OnClose(&r.ctx) })
			}
			r.share() // players keep the last word, and not what their own leaving makes of it
		case r.closing != "" && len(r.players) > 0:
			r.unseat(r.players[0], Leave{Player: r.players[0].ID, Reason: Closing, Message: r.closing})
		case r.closing == "" && r.next != nil:
			r.restart()
		default:
			r.publish()
			return
		}
	}
}

func (r *Room) publish() {
	out := &r.outcome
	if out.Closed = r.closing != ""; !out.Closed {
		r.share()
	}
	r.remember()
	r.changes, out.Players = r.table.report(r.changes), r.players
}

func (r *Room) close(message string) { r.closing = cmp.Or(r.closing, message) }

// play applies a player's inputs and then their commands, until they are dismissed.
func (r *Room) play(p *Player, turn *Turn) {
	for i := 0; i < len(turn.Inputs) && p.leave.Reason == ""; i++ {
		r.apply(p, turn.Inputs[i])
	}
	for i := 0; i < len(turn.Commands) && p.leave.Reason == ""; i++ {
		command := &turn.Commands[i]
		p.record.Commands += 1 + command.Skipped
		r.acting = acting{p, command.View.clean(r.tick), door.Shot{Player: p.ID, Number: p.record.Commands, Command: true}}
		if r.hooks.OnCommand != nil {
			r.guard("OnCommand", func() { r.hooks.OnCommand(&r.ctx, p, command.Name, command.Data) })
		}
	}
}

func (r *Room) apply(p *Player, input Input) {
	record := &p.record
	if input.clean(r.schema); p.Frozen {
		input = input.Frozen()
	}
	if input.Seq > record.Seq {
		record.Seq, record.Launches = input.Seq, 0
	}
	record.Inputs++
	input.Seq, input.Count, input.View = record.Seq, record.Inputs, input.View.clean(r.tick)
	if body := r.body(p); body != nil {
		r.rememberOwn(p, body)
		if r.movement != nil {
			r.movement.Step(r.table.touch(body).words().Body(), input.Controls(), r.ctx.DT)
		}
	}
	r.acting = acting{p, input.View, door.Shot{Player: p.ID, Number: record.Seq, Index: record.Launches}}
	r.guard("OnInput", func() {
		if r.hooks.OnInput != nil {
			r.hooks.OnInput(&r.ctx, p, input)
		}
	})
	record.Launches = r.acting.shot.Index
}

// settle encodes the private data of a player who goes before the tick's data is
// shared. What cannot be sent stays as it was.
func (s *sharing) settle(p *Player) {
	if s.guest != nil {
		_ = s.encodeIfAny(s.guest.Private(p), &p.private)
	}
	if !s.private.IsValid() {
		return
	}
	if entry := s.private.MapIndex(reflect.ValueOf(p.ID)); entry.IsValid() {
		_ = s.encode(entry.Interface(), &p.private)
	} else {
		p.private = p.private[:0]
	}
}
