package room_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
)

// audience is a visibility, and who it is meant to admit: three players, then a spectator.
type audience struct {
	visibility room.Visibility
	admits     [4]bool
}

func TestAPlayerSeesWhatIsMeantForThemWithinTheRadiusAndAlwaysTheirBody(t *testing.T) {
	players := []string{"a", "b", "ab"}
	audiences := []audience{
		{room.Everyone(), [4]bool{true, true, true, true}}, {room.Always(), [4]bool{true, true, true, true}},
		{room.OnlyTeam(1), [4]bool{true, true}}, {room.OnlyTeam(2), [4]bool{2: true}},
		{room.Only("a"), [4]bool{true}}, {room.Only("b", "ab"), [4]bool{1: true, 2: true}}, {room.Only(), [4]bool{}},
	}
	for seed, radius := range []float64{0, 5, 12} {
		config := tenHz()
		config.ViewRadius = radius
		s, m := open(t, config), &meadow{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), span: 16}
		names := map[int32]string{}
		note := func(out *room.Outcome) *room.Outcome {
			for _, change := range s.changes() {
				if change.Entity != nil {
					names[int32(change.Slot)] = change.Entity.ID()
				}
			}
			return out
		}
		note(s.play(room.Frame{Joins: joins(players...)}))
		for tick := range 100 {
			var want [4][]string
			out := note(s.do(func(ctx *room.Ctx) {
				m.stir(ctx, 80)
				for e := range ctx.Entities.All("") {
					if m.IntN(5) == 0 && e.T0() == 0 {
						e.VisibleTo = audiences[m.IntN(len(audiences))].visibility
					}
				}
				all := ids(ctx, "")
				var centres [4]*room.Entity
				for i, p := range ctx.Players {
					p.Team, p.Viewpoint = 1+i/2, []string{"", "gone", all[m.IntN(len(all))]}[m.IntN(3)]
					if centres[i] = ctx.Entities.Get(p.Viewpoint); centres[i] == nil {
						centres[i] = ctx.Entities.Get(p.ID)
					}
				}
				for e := range ctx.Entities.All("") {
					meant := audiences[slices.IndexFunc(audiences, func(a audience) bool { return a.visibility == e.VisibleTo })]
					for i, centre := range centres {
						near := centre == nil || radius == 0 || e.VisibleTo == room.Always() || placeOf(ctx, e).Sub(placeOf(ctx, centre)).Length() <= radius
						if near && meant.admits[i] || centre != nil && e.ID() == players[i] {
							want[i] = append(want[i], e.ID())
						}
					}
				}
			}))
			for i, p := range append(slices.Clone(out.Players), nil) {
				var got []string
				for _, slot := range backstage.Of(s.room).Visible(nil, p) {
					got = append(got, names[slot])
				}
				slices.Sort(got)
				if slices.Sort(want[i]); !slices.Equal(got, want[i]) {
					t.Fatalf("radius %v, tick %d: viewer %d sees %v, want %v", radius, tick, i, got, want[i])
				}
			}
		}
	}
}

func TestARoomHidesOnlyWhileSomethingIsForSomePlayers(t *testing.T) {
	s := open(t, room.Config{}, "a")
	var hides []bool
	for _, visibility := range []room.Visibility{room.Always(), room.Only("a"), room.OnlyTeam(1), room.Everyone(), room.Only()} {
		s.do(func(ctx *room.Ctx) { ctx.Entities.Get("a").VisibleTo = visibility })
		hides = append(hides, backstage.Of(s.room).Hides())
	}
	s.play(room.Frame{Leaves: []room.Leave{{Player: "a"}}})
	shows(t, append(hides, backstage.Of(s.room).Hides()), "[false true true false true false]")
}
