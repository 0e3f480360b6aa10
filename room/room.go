package room

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sametick/sametick/sim/preset"
)

// Room is one match of a game. The server steps it; so can a test or a tool.
// One goroutine at a time may use it.
type Room struct {
	game     Game
	hooks    hooks
	config   Config
	movement preset.Preset // nil without a preset
	history  int           // ticks of it to keep

	tick        int
	random      stream
	table       table
	players     []*Player // in seat order
	playersByID map[string]*Player
	faults      strikes
	closing     string // what players are told, once the room is to close

	ctx      Ctx
	acting   acting
	launches int
	hits     []Hit
	mail     mailbag
	outcome  Outcome
}

// New checks a game and its config, and runs its Init.
func New(game Game, header Header) (*Room, error) {
	if err := checkGame(game); err != nil {
		return nil, err
	}
	var config Config
	if fault, failed := attempt(game, func() { config = game.Config() }); failed {
		fault.Hook = "Config"
		return nil, fault
	}
	config, movement, err := config.resolve()
	if err != nil {
		return nil, err
	}
	r := &Room{
		game: game, hooks: hooksOf(game), config: config, movement: movement,
		random: newStream(header.Seed), table: newTable(), playersByID: map[string]*Player{},
	}
	r.history = r.historyTicks()
	r.outcome = Outcome{Changes: make([]Change, 0, batch), Shots: make([]Shot, 0, batch), Events: make([]Event, 0, batch)}
	r.hits, r.mail.data = make([]Hit, 0, batch), make([]byte, 0, 16*batch)
	r.ctx = Ctx{
		DT: 1 / float64(config.TickHz), room: r,
		Entities: Entities{room: r}, Projectiles: Projectiles{room: r}, Rewind: Rewind{room: r},
	}
	r.ctx.Room.ID, r.ctx.Room.Code = header.ID, header.Code
	if r.hooks.Init != nil {
		r.guard("Init", func() { r.hooks.Init(&r.ctx) })
	}
	if len(r.outcome.Faults) > 0 {
		return nil, r.outcome.Faults[0]
	}
	r.remember()
	return r, nil
}

// Config is the game's config with its defaults filled in.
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

// BodySlot returns the [Change.Slot] of a player's body, or -1 if they have none.
func (r *Room) BodySlot(p *Player) int {
	if body := r.table.ownedBy(p.ID); body != nil {
		return body.slot
	}
	return -1
}

// Step runs one tick. Once the room has closed, it does nothing more.
func (r *Room) Step(frame *Frame) *Outcome {
	if ended := r.outcome.Closed; ended {
		r.outcome = Outcome{Tick: r.tick, Closed: true, Faulted: r.outcome.Faulted}
		return &r.outcome
	}
	r.beginTick()
	for _, leave := range frame.Leaves {
		if p := r.playersByID[leave.Player]; p != nil {
			r.unseat(p, leave)
		}
	}
	for _, join := range frame.Joins {
		r.seat(join)
	}
	for i := range frame.Turns {
		if p := r.playersByID[frame.Turns[i].Player]; p != nil {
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
	return &r.outcome
}

func (r *Room) beginTick() {
	out := &r.outcome
	if r.tick > 0 { // the first outcome carries the log of Init
		out.Logs = out.Logs[:0]
	}
	r.tick++
	r.ctx.Tick, out.Tick, r.launches = r.tick, r.tick, 0
	out.Changes, out.Shots, out.Events = out.Changes[:0], out.Shots[:0], out.Events[:0]
	out.Leaves, out.Faults = out.Leaves[:0], out.Faults[:0]
	r.mail.reset()
	for _, p := range r.players {
		p.heard = eventLoad{}
	}
	r.showPlayers()
}

// showPlayers gives hooks a list of their own, which they may sort.
func (r *Room) showPlayers() { r.ctx.Players = append(r.ctx.Players[:0], r.players...) }

func (r *Room) endTick() {
	// Each OnLeave may kick someone else, or close the room.
	for {
		i := slices.IndexFunc(r.players, func(p *Player) bool { return p.leave.Reason != "" || r.closing != "" })
		if i < 0 {
			break
		}
		p := r.players[i]
		r.unseat(p, cmp.Or(p.leave, Leave{Player: p.ID, Reason: Closing, Message: r.closing}))
	}
	r.remember()
	out := &r.outcome
	out.Changes, out.Players, out.Closed = r.table.report(out.Changes), r.players, r.closing != ""
}

func (r *Room) close(message string) { r.closing = cmp.Or(r.closing, message) }

func (r *Room) seat(join Join) {
	if r.playersByID[join.ID] != nil {
		return
	}
	if len(r.players) >= r.config.MaxPlayers {
		message := fmt.Sprintf("all %d seats are taken", r.config.MaxPlayers)
		r.outcome.Leaves = append(r.outcome.Leaves, Leave{Player: join.ID, Reason: Revoked, Message: message})
		return
	}
	free := 0
	for free < len(r.players) && r.players[free].Seat == free+1 {
		free++
	}
	p := &Player{ID: join.ID, Seat: free + 1, UID: join.UID, Guest: join.Guest, Name: join.Name}
	r.players, r.playersByID[p.ID] = slices.Insert(r.players, free, p), p
	r.showPlayers()
	if r.acting = (acting{player: p}); r.hooks.OnJoin != nil {
		r.guard("OnJoin", func() { r.hooks.OnJoin(&r.ctx, p) })
	}
}

func (r *Room) unseat(p *Player, leave Leave) {
	r.players = slices.DeleteFunc(r.players, func(other *Player) bool { return other == p })
	delete(r.playersByID, p.ID)
	r.showPlayers()
	r.outcome.Leaves = append(r.outcome.Leaves, leave)
	// A player's fault can leave state that OnLeave trips over. That must not
	// count against the room, or joining three times could close it.
	if r.acting = (acting{}); p.record.Faults != (strikes{}) {
		r.acting.player = p
	}
	if r.hooks.OnLeave != nil {
		r.guard("OnLeave", func() { r.hooks.OnLeave(&r.ctx, p, leave.Reason) })
	}
}

// play applies a player's inputs and then their commands, until they are dismissed.
func (r *Room) play(p *Player, turn *Turn) {
	for i := 0; i < len(turn.Inputs) && p.leave.Reason == ""; i++ {
		r.apply(p, turn.Inputs[i])
	}
	for i := 0; i < len(turn.Commands) && p.leave.Reason == ""; i++ {
		command := &turn.Commands[i]
		p.record.Commands++
		r.acting = acting{p, command.View.clean(r.tick), Shot{Player: p.ID, Number: p.record.Commands, Command: true}}
		if r.hooks.OnCommand != nil {
			r.guard("OnCommand", func() { r.hooks.OnCommand(&r.ctx, p, command.Name, command.Data) })
		}
	}
}

func (r *Room) apply(p *Player, input Input) {
	controls, record := input.clean(), &p.record
	if input.Seq > record.Seq {
		record.Seq, record.Launches = input.Seq, 0
	}
	record.Inputs++
	input.Seq, input.Count, input.View = record.Seq, record.Inputs, input.View.clean(r.tick)
	if body := r.table.ownedBy(p.ID); body != nil {
		r.rememberOwn(p, body)
		if r.movement != nil {
			r.movement.Step(r.table.touch(body).words().Body(), controls, r.ctx.DT)
		}
	}
	r.acting = acting{p, input.View, Shot{Player: p.ID, Number: record.Seq, Index: record.Launches}}
	r.guard("OnInput", func() {
		if r.hooks.OnInput != nil {
			r.hooks.OnInput(&r.ctx, p, input)
		}
	})
	record.Launches = r.acting.shot.Index
}
