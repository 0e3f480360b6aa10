package room_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

func TestASpawnPastALimitIsRefusedWithNothingChanged(t *testing.T) {
	s, name := open(t, room.Config{}, "a"), strings.Repeat("n", 64)
	s.do(func(ctx *room.Ctx) {
		for says, fields := range map[string]room.Fields{
			"kind is 65 bytes": {Kind: name + "n"}, "owner is 65 bytes": {Owner: name + "n"},
			"data is 1025 bytes": {Data: strings.Repeat("d", 1025)},
			"x is NaN":           {X: nan}, "hp is -Inf": {HP: -inf}, "vz is -1.00000006e+09": {VZ: -1e9 - 64},
		} {
			_ = s.refuses(ctx, says, func() { ctx.Entities.Spawn("new", fields) })
		}
		for id, says := range map[string]string{"": "0 bytes", name + "n": "65 bytes", "a": "in use"} {
			_ = s.refuses(ctx, says, func() { ctx.Entities.Spawn(id, room.Fields{}) })
		}
		ctx.Entities.Spawn(name, room.Fields{Kind: name, Data: strings.Repeat("d", 1024), X: -1e9, Flags: 1<<32 - 1})
		for i := range 1022 {
			ctx.Entities.Spawn(fmt.Sprint(i), room.Fields{})
		}
		spawn := func() { ctx.Entities.Spawn("new", room.Fields{}) }
		for _, call := range []func(){spawn, func() { ctx.Projectiles.Launch(room.Launch{ID: "new", Kind: "bolt"}) }} {
			if err := s.refuses(ctx, "already has 1024 entities", call); !errors.Is(err, room.ErrLimit) {
				t.Errorf("%v is not ErrLimit", err)
			}
		}
		ctx.Entities.Remove(ctx.Entities.Get("0"))
		spawn()
	})
	shows(t, s.entity("new").Cap, "1")
}

func TestAWritePastALimitIsUndoneAndNeverSpreads(t *testing.T) {
	for says, write := range map[string]func(*room.Entity){
		"x is NaN":           func(e *room.Entity) { e.X = nan },
		"y is +Inf":          func(e *room.Entity) { e.SetPosition(room.Vec3{X: 1, Y: 1e300}) },
		"cap is -Inf":        func(e *room.Entity) { e.Cap = -inf },
		"data is 1025 bytes": func(e *room.Entity) { e.Data = strings.Repeat("d", 1025) },
	} {
		s := open(t, tenHz(), "a", "b")
		s.play(inputs("a", room.Input{MoveX: 1}))
		want := s.entity("a").Fields
		want.HP = 7
		s.command = func(ctx *room.Ctx, _ *room.Player, _ string) {
			write(ctx.Entities.Get("a"))
			ctx.Entities.Get("a").HP = 7
		}
		s.step = func(ctx *room.Ctx) { ctx.Entities.Get("b").X = ctx.Entities.Get("a").X }
		out := s.room.Step(new(commands("a", "spoil")))
		if len(out.Faults) != 1 || out.Faults[0].Player != "a" || !strings.Contains(out.Faults[0].Source, "stage_test.go:") {
			t.Fatalf("%s gave %+v", says, out.Faults)
		}
		if failsWith(t, out.Faults[0], `entity "a": `+says); s.entity("a").Fields != want || s.entity("b").X != 1 {
			t.Errorf("%s left %+v", says, s.room.Entities())
		}
	}
}

func TestALoopMayRemoveAndSpawnAndDoesNotMeetWhatItSpawns(t *testing.T) {
	for _, kind := range []string{"", "player"} {
		open(t, tenHz(), "d", "c", "b", "a").do(func(ctx *room.Ctx) {
			var met []string
			for e := range ctx.Entities.All(kind) {
				met = append(met, e.ID())
				ctx.Entities.Remove(e)
				ctx.Entities.Remove(ctx.Entities.Get("c"))
				ctx.Entities.Spawn(e.ID(), room.Fields{Kind: "player"})
			}
			shows(t, []any{met, ids(ctx, kind)}, "[[d b a] [d b a]]")
		})
	}
}

func TestANewKindOrOwnerKeepsTheOrderOfSpawning(t *testing.T) {
	s := open(t, tenHz(), "a", "b")
	s.do(func(ctx *room.Ctx) {
		ctx.Entities.Spawn("car", room.Fields{Kind: "car", Owner: "b"})
		ctx.Entities.Get("a").Kind, ctx.Entities.Get("a").Owner = "car", "b"
	})
	s.do(func(ctx *room.Ctx) {
		shows(t, []any{ids(ctx, "car"), ids(ctx, "player"), ctx.Entities.OwnedBy("b").ID(), ctx.Entities.OwnedBy("a") == nil}, "[[a car] [b] a true]")
	})
}

func TestAnOutcomeListsOnlyWhatAppearedChangedOrWent(t *testing.T) {
	s := open(t, tenHz(), "same", "hurt", "gone")
	s.do(func(ctx *room.Ctx) {
		ctx.Entities.Get("same").HP = 0
		ctx.Entities.Get("hurt").HP = 1
		ctx.Entities.Remove(ctx.Entities.Get("gone"))
		ctx.Entities.Remove(ctx.Entities.Spawn("brief", room.Fields{}))
		ctx.Entities.Spawn("gone", room.Fields{})
	})
	got := map[int]string{}
	for _, change := range s.changes() {
		if got[change.Slot] = "went"; change.Entity != nil {
			got[change.Slot] = fmt.Sprint(change.Entity.ID(), " new=", change.New)
		}
	}
	shows(t, got, "map[1:hurt new=false 2:went 4:gone new=true]")
}
