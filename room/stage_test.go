package room_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
)

// stage is a game whose hooks a test sets as it goes, and the room that runs it.
type stage struct {
	scene `json:"-"`
}

type scene struct {
	t       *testing.T
	room    *room.Room
	config  room.Config
	init    func(*room.Ctx)
	join    func(*room.Ctx, *room.Player)
	leave   func(*room.Ctx, *room.Player, room.LeaveReason)
	input   func(*room.Ctx, *room.Player, room.Input)
	command func(*room.Ctx, *room.Player, string)
	step    func(*room.Ctx)
}

func (s *stage) Config() room.Config { return s.config }

func (s *stage) Init(ctx *room.Ctx) {
	if s.init != nil {
		s.init(ctx)
	}
}

func (s *stage) OnJoin(ctx *room.Ctx, p *room.Player) {
	if ctx.Entities.Spawn(p.ID, room.Fields{Kind: "player", Owner: p.ID}); s.join != nil {
		s.join(ctx, p)
	}
}

func (s *stage) OnLeave(ctx *room.Ctx, p *room.Player, reason room.LeaveReason) {
	if ctx.Entities.Remove(ctx.Entities.Get(p.ID)); s.leave != nil {
		s.leave(ctx, p, reason)
	}
}

func (s *stage) OnInput(ctx *room.Ctx, p *room.Player, in room.Input) {
	if s.input != nil {
		s.input(ctx, p, in)
	}
}

func (s *stage) OnCommand(ctx *room.Ctx, p *room.Player, name string, _ room.Data) {
	if s.command != nil {
		s.command(ctx, p, name)
	}
}

func (s *stage) Step(ctx *room.Ctx) {
	if s.step != nil {
		s.step(ctx)
	}
}

// tenHz moves a body one unit an input, and rewinds.
func tenHz() room.Config {
	return room.Config{
		TickHz: 10, LagComp: room.LagComp{Buttons: 1},
		Preset: room.Preset{Name: "topdown", Params: map[string]float64{"speed": 10, "arena": 1000}},
	}
}

// open seats some players in tick 1.
func open(t *testing.T, config room.Config, players ...string) *stage {
	t.Helper()
	s := &stage{scene{t: t, config: config}}
	var err error
	if s.room, err = room.New(s, room.Header{}); err != nil {
		t.Fatal(err)
	}
	s.play(room.Frame{Joins: joins(players...)})
	return s
}

func joins(players ...string) (list []room.Join) {
	for _, id := range players {
		list = append(list, room.Join{ID: id})
	}
	return list
}

func inputs(player string, list ...room.Input) room.Frame {
	return room.Frame{Turns: []room.Turn{{Player: player, Inputs: list}}}
}

func commands(player string, names ...string) room.Frame {
	turn := room.Turn{Player: player}
	for _, name := range names {
		turn.Commands = append(turn.Commands, room.Command{Name: name})
	}
	return room.Frame{Turns: []room.Turn{turn}}
}

// play steps a frame in which nothing may fault.
func (s *stage) play(frame room.Frame) *room.Outcome {
	s.t.Helper()
	out := s.room.Step(&frame)
	if len(out.Faults) > 0 {
		s.t.Fatal(out.Faults)
	}
	return out
}

// changes are those of the last tick.
func (s *stage) changes() []backstage.Change { return backstage.Of(s.room).Changes() }

// attempt steps one tick with a Step of its own.
func (s *stage) attempt(step func(*room.Ctx)) *room.Outcome {
	s.step = step
	defer func() { s.step = nil }()
	return s.room.Step(&room.Frame{})
}

// do is attempt for a Step that must not fault.
func (s *stage) do(step func(*room.Ctx)) *room.Outcome {
	s.t.Helper()
	out := s.attempt(step)
	if len(out.Faults) > 0 {
		s.t.Fatal(out.Faults)
	}
	return out
}

// refuses checks that calls are turned down for a reason, and change nothing.
func (s *stage) refuses(ctx *room.Ctx, says string, calls func()) error {
	s.t.Helper()
	before := snapshot(s.t, s.room)
	err := ctx.Try(calls)
	if failsWith(s.t, err, says); !bytes.Equal(snapshot(s.t, s.room), before) {
		s.t.Errorf("%q changed the room", says)
	}
	return err
}

func (s *stage) entity(id string) room.EntityState {
	s.t.Helper()
	all := s.room.Entities()
	i := slices.IndexFunc(all, func(e room.EntityState) bool { return e.ID == id })
	if i < 0 {
		s.t.Fatalf("there is no entity %q", id)
	}
	return all[i]
}

type fataler interface{ Fatal(...any) }

func snapshot(t fataler, r *room.Room) []byte {
	encoded, err := r.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func failsWith(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %q", err, says)
	}
}

// shows compares a value, as fmt prints it.
func shows(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s\nwant %s", text, want)
	}
}

func ids(ctx *room.Ctx, kind string) (list []string) {
	for e := range ctx.Entities.All(kind) {
		list = append(list, e.ID())
	}
	return list
}

func listed(hits []room.Hit) (list []string) {
	for _, hit := range hits {
		list = append(list, fmt.Sprintf("%s@%.6g", hit.Entity.ID(), hit.Dist))
	}
	return list
}

var nan, inf = float32(math.NaN()), float32(math.Inf(1))
