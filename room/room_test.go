package room_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

func TestATickRunsLeavesJoinsEachSeatsInputsAndCommandsThenStep(t *testing.T) {
	s := open(t, tenHz(), "a", "b")
	s.leave = func(ctx *room.Ctx, p *room.Player, reason room.LeaveReason) { ctx.Log(p.ID, reason) }
	s.join = func(ctx *room.Ctx, p *room.Player) { ctx.Log(p.ID, "takes", p.Seat) }
	s.input = func(ctx *room.Ctx, p *room.Player, _ room.Input) { ctx.Log(p.ID, "at", ctx.Entities.Get(p.ID).X) }
	s.command = func(ctx *room.Ctx, p *room.Player, name string) { ctx.Log(p.ID, name) }
	s.step = func(ctx *room.Ctx) { ctx.Log("step", ctx.Tick, ctx.DT, ctx.Player("b").Away) }
	right, buy := room.Input{MoveX: 1}, []room.Command{{Name: "buys"}}
	out := s.play(room.Frame{
		Leaves: []room.Leave{{Player: "a", Reason: room.Dropped}, {Player: "stranger"}}, Joins: joins("c"),
		Turns: []room.Turn{
			{Player: "b", Away: true, Inputs: []room.Input{right, right}, Commands: buy},
			{Player: "a", Commands: buy},
			{Player: "c", Inputs: []room.Input{right}, Commands: buy},
		},
	})
	shows(t, strings.Join(out.Logs, "; "), "a dropped; c takes 1; c at 1; c buys; b at 1; b at 2; b buys; step 2 0.1 true")
}

func TestAPlayerGetsTheLowestFreeSeatAndAFullRoomTurnsThemAway(t *testing.T) {
	s := open(t, room.Config{MaxPlayers: 4}, "a", "b", "c", "d")
	s.step = func(ctx *room.Ctx) { slices.Reverse(ctx.Players) }
	out := s.play(room.Frame{Leaves: []room.Leave{{Player: "c"}, {Player: "a"}}, Joins: joins("b", "e", "f", "g")})
	shows(t, out.Leaves[2:], "[{g refused all 4 seats are taken}]")
	s.do(func(ctx *room.Ctx) {
		var seats []string
		for _, p := range ctx.Players {
			seats, p.Team = append(seats, fmt.Sprint(p.ID, p.Seat)), p.Seat%2
		}
		shows(t, seats, "[e1 b2 f3 d4]")
		shows(t, []any{len(ctx.Team(1)), ctx.Team(1)[1].ID, ctx.Player("a") == nil}, "[2 f true]")
	})
}

func TestAHookGetsCleanedInputsWithTheirCountAndNumber(t *testing.T) {
	s := open(t, tenHz(), "a")
	var got []room.Input
	s.input = func(_ *room.Ctx, _ *room.Player, in room.Input) { got = append(got, in) }
	s.play(inputs("a",
		room.Input{Seq: 4, Count: 99, MoveX: nan, MoveY: inf, MoveZ: -inf, Yaw: nan, Pitch: inf, View: room.View{From: 1, To: 1, Share: nan}},
		room.Input{MoveX: 7, MoveZ: -7, Yaw: 4, Pitch: 2, Buttons: 1<<24 | 5},
		room.Input{Seq: 9, View: room.View{From: 1, To: 2}},
	))
	want := []room.Input{
		{Seq: 4, Count: 1},
		{Seq: 4, Count: 2, MoveX: 1, MoveZ: -1, Yaw: 4 - 2*math.Pi, Pitch: math.Pi / 2, Buttons: 5},
		{Seq: 9, Count: 3},
	}
	if body := s.entity("a"); !slices.Equal(got, want) || body.Position() != (room.Vec3{X: 1}) {
		t.Errorf("got %+v, and the body is at %v", got, body.Position())
	}
}

func TestAKickAndACloseTakeEffectAfterTheTicksEvents(t *testing.T) {
	s := open(t, tenHz(), "a", "b", "c")
	s.command = func(ctx *room.Ctx, p *room.Player, name string) {
		ctx.Kick(p)
		ctx.Emit(name, nil)
	}
	s.step = func(ctx *room.Ctx) { ctx.Log(len(ctx.Players)) }
	out := s.play(commands("b", "first", "second"))
	shows(t, []any{len(out.Events), out.Logs, out.Leaves, len(out.Players)}, "[1 [3] [{b revoked the game removed you from the room}] 2]")

	out = s.do(func(ctx *room.Ctx) { ctx.Close(); ctx.Emit("score", 1) })
	shows(t, []any{len(out.Events), out.Leaves, out.Closed}, "[1 [{a closing the match has ended} {c closing the match has ended}] true]")
	out = s.play(room.Frame{Joins: joins("late")})
	shows(t, []any{out.Tick, out.Closed, len(s.room.Entities())}, "[3 true 0]")
}

func TestEventsReachThoseNamedOnce(t *testing.T) {
	out := open(t, tenHz(), "a", "b").do(func(ctx *room.Ctx) {
		ctx.Emit("all", struct{ DirX int }{1})
		ctx.EmitTo("some", "hi", ctx.Player("b"), ctx.Player("gone"), ctx.Player("b"))
		ctx.EmitTo("none", nil, ctx.Team(7)...)
	})
	var got []string
	for _, event := range out.Events {
		text, err := event.Data.MarshalJSON()
		got = append(got, fmt.Sprintf("%s %s %v %v", event.Type, text, event.To, err))
	}
	shows(t, got, `[all {"dirX":1} [] <nil> some "hi" [b] <nil>]`)
}

func TestATickTellsEachPlayerAtMost256EventsAnd64KiB(t *testing.T) {
	s := open(t, tenHz(), "a", "b")
	full := func(ctx *room.Ctx, says string, call func()) {
		t.Helper()
		if err := s.refuses(ctx, says, call); !errors.Is(err, room.ErrLimit) {
			t.Errorf("%v is not ErrLimit", err)
		}
	}
	out := s.do(func(ctx *room.Ctx) {
		for range 255 {
			ctx.Emit("e", nil)
		}
		ctx.EmitTo("e", nil, ctx.Player("a"))
		full(ctx, "256 events", func() { ctx.Emit("e", nil) })
		full(ctx, "256 events", func() { ctx.EmitTo("e", nil, ctx.Players...) })
		ctx.EmitTo("e", nil, ctx.Player("b"))
	})
	shows(t, len(out.Events), "257")
	out = s.do(func(ctx *room.Ctx) {
		full(ctx, "65536 bytes", func() { ctx.Emit("e", make([]byte, 70_000)) })
		ctx.Emit("e", make([]byte, 65536-5)) // the type, a tag and three bytes of length
		full(ctx, "65536 bytes", func() { ctx.Emit("e", nil) })
		for _, name := range []string{"", "$status", strings.Repeat("e", 65)} {
			_ = s.refuses(ctx, "1 to 64 bytes", func() { ctx.Emit(name, nil) })
		}
		_ = s.refuses(ctx, "keep its id instead", func() { ctx.Emit("e", ctx.Players) })
	})
	shows(t, len(out.Events), "1")
}

func TestASeedFixesAnEvenRandomStream(t *testing.T) {
	draw := func(seed uint64) (list []float64) {
		_, err := room.New(&stage{scene{init: func(ctx *room.Ctx) {
			for range 10_000 {
				list = append(list, ctx.Between(-5, 5))
			}
		}}}, room.Header{Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		return list
	}
	if !slices.Equal(draw(0), draw(0)) || draw(0)[0] == draw(1)[0] || draw(0)[0] == draw(1 << 32)[0] {
		t.Error("the stream does not follow the whole seed")
	}
	var bins [10]int
	for _, x := range draw(0) {
		bins[int(x+5)]++
	}
	if slices.Min(bins[:]) < 880 || slices.Max(bins[:]) > 1120 { // four standard deviations
		t.Errorf("the tenths got %v", bins)
	}
}
