package room_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/room"
)

// tourney is a stage with options, and with state that a round leaves behind.
type tourney struct {
	stage
	Shared  struct{ Notes []string }
	Private map[string]int
}

type heat struct {
	Seats, TickHz int
	Speed, Sight  float64
}

func (g *tourney) Setup(config *room.Config, options room.Data) error {
	h := heat{}
	if err := options.DecodeStrict(&h); err != nil || h.Speed < 0 {
		return errors.Join(err, errors.New("the speed must be 0 or more"))
	}
	config.MaxPlayers, config.ViewRadius = h.Seats, h.Sight
	config.TickHz += h.TickHz
	config.Preset.Params["speed"] += h.Speed
	g.Shared.Notes = append(g.Shared.Notes, fmt.Sprint("speed ", config.Preset.Params["speed"]))
	return nil
}

func openTourney(t *testing.T, seed uint64, players ...string) *tourney {
	t.Helper()
	g := &tourney{stage: stage{scene{t: t, config: withFields()}}}
	g.Shared.Notes = []string{"made"}
	var err error
	if g.room, err = room.New(g, room.Header{Seed: seed}); err != nil {
		t.Fatal(err)
	}
	g.play(room.Frame{Joins: joins(players...)})
	return g
}

func TestARestartBeginsAfreshAtTheTicksEndAndKeepsSeatsAndTeams(t *testing.T) {
	g := openTourney(t, 0, "a", "b", "c")
	g.play(room.Frame{Leaves: []room.Leave{{Player: "a"}}})
	var calls []string
	g.init = func(ctx *room.Ctx) { calls = append(calls, fmt.Sprint("init ", ctx.Tick, ctx.Frame, ids(ctx, ""))) }
	g.join = func(_ *room.Ctx, p *room.Player) {
		calls = append(calls, fmt.Sprintf("%s seat %d team %d %v %q", p.ID, p.Seat, p.Team, p.Frozen, p.Body+p.Viewpoint))
	}
	out := g.do(func(ctx *room.Ctx) {
		ctx.Restart(heat{Speed: 90})
		ctx.Restart(heat{Speed: 10})
		b := ctx.Player("b")
		b.Team, b.Frozen, b.Body, b.Viewpoint = 2, true, "cart", "cart"
		ctx.Entities.Spawn("cart", room.Fields{})
		g.Shared.Notes, g.Private["b"] = append(g.Shared.Notes, "played"), 5
		ctx.Lock(true)
		ctx.Emit("over", nil)
	})
	shows(t, calls, `[init 3 0 [] b seat 2 team 2 false "" c seat 3 team 0 false ""]`)
	shows(t, []any{out.Events[0].Type, out.Events[1].Type, len(out.Leaves), g.room.Listing().Locked}, "[over $restart 0 false]")
	shows(t, []any{g.Shared.Notes, g.Private, len(g.room.Private(out.Players[0]))}, "[[made speed 20] map[] 0]")
	g.play(inputs("b", room.Input{MoveX: 1}))
	g.do(func(ctx *room.Ctx) {
		shows(t, []any{ctx.Tick, ctx.Frame, ctx.Entities.Get("b").X, ids(ctx, "")}, "[5 2 2 [b c]]")
		ctx.Restart(nil)
	})
	shows(t, g.Shared.Notes, "[made speed 20]")
}

func TestARestartThatCannotBeIsRefusedAndTheRoundGoesOn(t *testing.T) {
	g := openTourney(t, 0, "a", "b")
	out := g.do(func(ctx *room.Ctx) {
		for says, options := range map[string]any{
			"the speed must be 0 or more": heat{Speed: -1},
			`did you mean "speed"?`:       map[string]int{"sped": 1},
			"fixed for a room's life":     heat{TickHz: 1},
			"seat 2 is taken":             heat{Seats: 1},
			"4096":                        strings.Repeat("o", 4096),
		} {
			_ = g.refuses(ctx, says, func() { ctx.Restart(options) })
		}
	})
	shows(t, len(out.Events), "0")
	starts := 0
	g.init = func(ctx *room.Ctx) {
		starts++
		failsWith(t, ctx.Try(func() { ctx.Restart(nil) }), "only just starting")
	}
	g.do(func(ctx *room.Ctx) { ctx.Restart(nil) })
	shows(t, starts, "1")
}

// meddle changes, by the room's own chance, each thing that lies around the tick.
func (g *tourney) meddle(ctx *room.Ctx) {
	pick := func(n int) int { return int(ctx.Between(0, float64(n))) }
	for len(ids(ctx, "")) < 40 {
		ctx.Entities.Spawn(fmt.Sprint("e", ctx.Random()), room.Fields{X: float32(pick(20)), Y: float32(pick(20))})
	}
	p := ctx.Players[pick(len(ctx.Players))]
	near := ctx.Entities.Near(ctx.Entities.BodyOf(p).Position(), 40, "")
	e := near[pick(len(near))].Entity
	e.SetFloat("mana", e.Float("mana")+float32(ctx.Random()))
	e.SetInt("ammo", e.Int("ammo")-ctx.Frame)
	e.VisibleTo = []room.Visibility{room.Everyone(), room.Always(), room.OnlyTeam(pick(2)), room.Only(p.ID, "z"), room.Only()}[pick(5)]
	p.Team, p.Frozen, p.Body, p.Viewpoint = pick(2), pick(3) == 0, []string{"", e.ID()}[pick(2)], near[pick(len(near))].Entity.ID()
	g.Private[p.ID] += ctx.Frame
	g.Shared.Notes = append(g.Shared.Notes, e.ID())
	switch pick(10) {
	case 0:
		ctx.Restart(heat{Speed: float64(pick(9)), Sight: float64(pick(3) * 6)})
	case 1:
		ctx.Restart(nil)
	case 2, 3:
		ctx.Lock(pick(2) == 0)
		ctx.SetMetadata(ctx.Tick)
	case 4, 5:
		ctx.Report("tick", ctx.Tick)
	}
}

func TestARestoreBringsBackAllThatLiesAroundTheTick(t *testing.T) {
	// next also gives what a snapshot could leave out and still equal itself.
	next := func(g *tourney) (saved []byte, shown string) {
		g.step = g.meddle
		out := g.play(inputs("a", room.Input{MoveX: 1}))
		shown = fmt.Sprint(out.Reports, g.room.Listing(), string(g.room.Shared()), g.room.Config(), backstage.Of(g.room).Hides())
		for _, e := range g.room.Entities() {
			shown += fmt.Sprint(e.ID, e.X, e.Float("mana"), e.Int("ammo"), e.VisibleTo)
		}
		for _, p := range out.Players {
			shown += fmt.Sprint(string(g.room.Private(p)), len(backstage.Of(g.room).Visible(nil, p)), p.Team, p.Frozen, p.Body, p.Viewpoint)
		}
		return snapshot(t, g.room), shown
	}
	for seed := range uint64(6) {
		original, other := openTourney(t, seed, "a", "b"), openTourney(t, seed+1, "z")
		var saves [][]byte
		var shown []string
		for range 30 {
			saved, seen := next(original)
			saves, shown = append(saves, saved), append(shown, seen)
		}
		for i := range slices.Backward(saves[1:]) {
			for _, g := range []*tourney{original, other} {
				if err := g.room.Restore(saves[i]); err != nil {
					t.Fatal(err)
				}
				if saved, seen := next(g); !bytes.Equal(saved, saves[i+1]) || seen != shown[i+1] {
					differences, _ := room.Diff(saved, saves[i+1])
					t.Fatalf("seed %d, from save %d: %v\n got %s\nwant %s", seed, i, differences, seen, shown[i+1])
				}
			}
		}
	}
}

func TestHooksReadTheRoundsConfigAndCannotChangeIt(t *testing.T) {
	g := openTourney(t, 0, "a")
	first := snapshot(t, g.room)
	var seen []any
	look := func(ctx *room.Ctx) {
		seen = append(seen, ctx.Config.TickHz, ctx.Config.MaxPlayers, ctx.Config.Preset.Params["speed"])
		ctx.Config.Preset.Params["arena"] = 1
	}
	g.init = look
	g.do(func(ctx *room.Ctx) {
		look(ctx)
		ctx.Restart(heat{Seats: 3, Speed: 5})
	})
	shows(t, g.room.Config().Preset.Params["arena"], "1000")
	if err := g.room.Restore(first); err != nil {
		t.Fatal(err)
	}
	g.do(look)
	shows(t, seen, "[10 16 10 10 3 15 10 16 10]")
}
