package roomtest_test

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

// brawl is a game for rollback. Drones chase the players, who punch them.
type brawl struct {
	Shared struct{ Score, Finals int }
	Heat   map[string]int
	Down   map[string]bool

	tuning room.RollbackConfig `json:"-"`
	drones int                 `json:"-"`
	finals *[]int              `json:"-"` // the ticks that this instance ran as confirmed
	nudge  float32             `json:"-"` // a fault to plant in this instance's next step
}

func (g *brawl) Config() room.Config {
	return room.Config{TickHz: 60, MaxPlayers: 5, Sync: room.Rollback, Rollback: g.tuning, Preset: room.Preset{Name: "topdown"}, ReconnectSeconds: 120}
}

func (g *brawl) Init(ctx *room.Ctx) {
	g.Heat, g.Down = map[string]int{}, map[string]bool{}
	for i := range g.drones {
		ctx.Entities.Spawn("d"+strconv.Itoa(i), room.Fields{Kind: "drone", X: float32(ctx.Between(-9, 9)), Y: float32(ctx.Between(-9, 9))})
	}
}

func (*brawl) OnAdmit(_ *room.Ctx, p *room.Player) string {
	if p.Name == "banned" {
		return "not you"
	}
	return ""
}

func (*brawl) OnJoin(ctx *room.Ctx, p *room.Player) {
	ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID})
	ctx.EmitTo("hello", p.ID, p)
}

func (*brawl) OnLeave(ctx *room.Ctx, p *room.Player, reason room.LeaveReason) {
	ctx.Entities.Remove(ctx.Entities.Get(p.ID))
	ctx.Emit("gone", p.ID+" "+string(reason))
}

func (g *brawl) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	if in.Held(1) && !g.Down[p.ID] {
		ctx.Emit("punch", p.ID)
		ctx.Projectiles.Launch(room.Launch{Kind: "spark", Velocity: room.Aim(in.Yaw, 0)})
		for _, hit := range ctx.Entities.Near(ctx.Entities.BodyOf(p).Position(), 2, "drone") {
			g.Shared.Score++
			g.Heat[hit.Entity.ID()]++
			hit.Entity.X, hit.Entity.Epoch = float32(ctx.Between(-9, 9)), hit.Entity.Epoch+1
			ctx.Effect(hit.Entity.ID(), "boom", g.Shared.Score)
		}
	}
	g.Down[p.ID] = in.Held(1)
}

func (*brawl) OnCommand(ctx *room.Ctx, p *room.Player, name string, data room.Data) {
	switch body := ctx.Entities.BodyOf(p); name {
	case "say":
		ctx.Emit("said", data)
	case "warp":
		body.X, body.Epoch = body.X+1, body.Epoch+1
	case "fling":
		body.X += 15
	case "hide":
		body.VisibleTo = room.Only(p.ID)
	}
}

func (*brawl) OnMessage(ctx *room.Ctx, name string, data room.Data) {
	var id string
	switch _ = data.Decode(&id); name {
	case "restart":
		ctx.Restart(nil)
	case "kick":
		ctx.Emit("said", "out")
		ctx.Kick(ctx.Player(id))
	case "close":
		ctx.Emit("said", "over")
		ctx.Close()
	default:
		ctx.Emit("said", len(id))
	}
}

func (g *brawl) Step(ctx *room.Ctx) {
	if ctx.Confirmed {
		g.Shared.Finals++
		if g.finals != nil {
			*g.finals = append(*g.finals, ctx.Tick)
		}
	}
	for spark := range ctx.Entities.All("spark") {
		if ctx.Tick-spark.T0() > 20 {
			ctx.Entities.Remove(spark)
		}
	}
	for drone := range ctx.Entities.All("drone") {
		if near := ctx.Entities.Near(drone.Position(), 50, "player"); len(near) > 0 {
			drone.SetPosition(drone.Position().Add(near[0].Entity.Position().Sub(drone.Position()).Scale(1.0 / 64)))
		}
		drone.HP, g.nudge = drone.HP+g.nudge, 0
	}
}

// ring is a match of brawl, with the frames that its server stepped.
type ring struct {
	*roomtest.Match
	t      *testing.T
	header room.Header
	frames []room.Frame
	events []room.Event // each with its tick as its source
	made   []*brawl     // for clients: a confirmed room's, then a predicted one's
}

func lag(roundTrip time.Duration) roomtest.Network {
	return roomtest.Network{Latency: roundTrip / 2, Jitter: roundTrip / 10, Loss: 1}
}

func newRing(t *testing.T, game brawl, options roomtest.Options) *ring {
	r := &ring{t: t}
	options.NewGame = func() room.Game {
		made := game
		made.finals, r.made = &[]int{}, append(r.made, &made)
		return &made
	}
	r.Match = roomtest.New(t, match.Recorded{Game: new(game), Recorder: r}, options)
	return r
}

func (r *ring) Opened(_ *room.Room, header room.Header) { r.header = header }

func (r *ring) Stepped(_ *room.Room, f *room.Frame, out *room.Outcome) {
	kept := room.Frame{Leaves: slices.Clone(f.Leaves), Joins: slices.Clone(f.Joins), Messages: f.Messages, Close: f.Close}
	for _, turn := range f.Turns {
		turn.Inputs, turn.Commands = slices.Clone(turn.Inputs), slices.Clone(turn.Commands)
		kept.Turns = append(kept.Turns, turn)
	}
	r.frames = append(r.frames, kept)
	for _, e := range out.Events {
		r.events = append(r.events, room.Event{Type: e.Type, Data: slices.Clone(e.Data), Source: strconv.Itoa(out.Tick)})
	}
}

// inputs are a player's, in the frames since a tick.
func (r *ring) inputs(c *roomtest.Client, since int) (inputs []room.Input) {
	for _, f := range r.frames[since:] {
		for _, turn := range f.Turns {
			if turn.Player == c.ID() {
				inputs = append(inputs, turn.Inputs...)
			}
		}
	}
	return inputs
}

// inStep fails unless nearly all of a client's inputs of the next second are in time, and it predicts no further than it must.
func (r *ring) inStep(c *roomtest.Client) {
	r.t.Helper()
	before := r.Diagnostics(c.ID())
	r.Run(time.Second)
	applied, t := r.Diagnostics(c.ID()).InputsApplied-before.InputsApplied, c.Telemetry()
	trip := int((2*c.Network.Latency + 2*c.Network.Jitter) * 60 / time.Second)
	if behind := r.Room().Tick() - c.Confirmed().Tick; applied < 57 || t.TicksAhead > trip+5 || behind > trip+5 {
		r.t.Errorf("%d inputs of 60 were in time; it is %d ticks ahead of a confirmed room that is %d behind", applied, t.TicksAhead, behind)
	}
}

// brawler walks a seeded path, turns, and punches.
func brawler() client.Bot {
	return func(s *client.Session, random func() float64) {
		if random() < 0.05 {
			s.Input.MoveX, s.Input.MoveY = float32(2*random()-1), float32(2*random()-1)
		}
		s.Input.Yaw = float32(math.Remainder(float64(s.Input.Yaw)+0.1*random(), 2*math.Pi))
		if s.Input.Buttons = 0; random() < 0.06 {
			s.Input.Buttons = 1
		}
	}
}

// overheard collects the data of a type's events as JSON.
func overheard(on func(string, func(client.Event)) func(), eventType string) *[]string {
	texts := &[]string{}
	on(eventType, func(e client.Event) {
		text, _ := e.Data.MarshalJSON()
		*texts = append(*texts, string(text))
	})
	return texts
}

func entityOf(entities []client.Entity, id string) *client.Entity {
	if i := slices.IndexFunc(entities, func(e client.Entity) bool { return e.ID == id }); i >= 0 {
		return &entities[i]
	}
	return nil
}
