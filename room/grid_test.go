package room_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

// meadow stirs a room's entities at random, within a span of the origin.
type meadow struct {
	*rand.Rand
	span    float64
	spawned int
}

func (m *meadow) point() room.Vec3 {
	// Whole steps put entities on top of each other, on the edges of cells, and at exactly a radius.
	place := func(steps int) float64 { return float64(m.IntN(2*steps+1)-steps) * m.span / 16 }
	return room.Vec3{X: place(16), Y: place(16), Z: place(1)}
}

func (m *meadow) kind() string { return []string{"sheep", "sheep", "wolf"}[m.IntN(3)] }

// stir holds the number of entities at about size.
func (m *meadow) stir(ctx *room.Ctx, size int) {
	count := 0
	for e := range ctx.Entities.All("") {
		switch chance := m.IntN(20); {
		case chance == 0 && e.Kind != "player":
			ctx.Entities.Remove(e)
			continue
		case chance < 5 && e.T0() == 0:
			e.SetPosition(m.point())
		}
		count++
	}
	for ; count < size; count++ {
		id := fmt.Sprint("e", m.spawned)
		if m.spawned++; m.IntN(8) == 0 {
			ctx.Projectiles.Launch(room.Launch{ID: id, Kind: "bolt", From: m.point(), Velocity: m.point()})
		} else {
			ctx.Entities.Spawn(id, room.Fields{Kind: m.kind()}).SetPosition(m.point())
		}
	}
}

func placeOf(ctx *room.Ctx, e *room.Entity) room.Vec3 {
	if e.T0() > 0 {
		return ctx.Projectiles.At(e).Position
	}
	return e.Position()
}

func nearestFirst(hits []room.Hit) []string {
	slices.SortFunc(hits, func(a, b room.Hit) int {
		return cmp.Or(cmp.Compare(a.Dist, b.Dist), strings.Compare(a.Entity.ID(), b.Entity.ID()))
	})
	return listed(hits)
}

func TestNearFindsWhatTestingEveryEntityFinds(t *testing.T) {
	for seed, span := range []float64{1.0 / 1024, 16, 100, 1 << 24} {
		s, m, found := open(t, tenHz()), &meadow{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), span: span}, 0
		for tick := range 200 {
			check := func(ctx *room.Ctx) {
				// The searches change their scale, so that the cells are made anew.
				at, radius, kind := m.point(), span*float64(m.IntN(5))/[]float64{16, 2, 64}[tick/70], []string{"", m.kind(), "bolt"}[m.IntN(3)]
				got := listed(ctx.Entities.Near(at, radius, kind))
				var all []room.Hit
				for e := range ctx.Entities.All(kind) {
					if dist := placeOf(ctx, e).Sub(at).Length(); dist <= radius {
						all = append(all, room.Hit{Entity: e, Dist: dist})
					}
				}
				if found += len(all); !slices.Equal(got, nearestFirst(all)) {
					t.Errorf("seed %d, tick %d: %q within %v of %v gave %v, want %v", seed, tick, kind, radius, at, got, nearestFirst(all))
				}
			}
			if s.do(func(ctx *room.Ctx) {
				check(ctx)
				m.stir(ctx, min(10+tick*3, 120))
				check(ctx)
			}); t.Failed() {
				return
			}
		}
		if found < 1000 {
			t.Errorf("seed %d: the searches found only %d", seed, found)
		}
	}
}

func TestASweepAmongManyFindsWhatTestingEveryEntityFinds(t *testing.T) {
	const radius = 1.37
	s, m, found := open(t, tenHz()), &meadow{Rand: rand.New(rand.NewPCG(1, 0)), span: 16}, 0
	for tick := range 100 {
		s.do(func(ctx *room.Ctx) {
			for bolt := range ctx.Entities.All("bolt") {
				var got, want []string
				for _, hit := range ctx.Projectiles.Sweep(bolt, room.Targets{Kinds: []string{"sheep"}, Radius: radius}) {
					got = append(got, hit.Entity.ID())
				}
				from := ctx.Projectiles.AtTick(bolt, float64(ctx.Tick-1)).Position
				path := placeOf(ctx, bolt).Sub(from)
				for e := range ctx.Entities.All("sheep") {
					gap := e.Position().Sub(from)
					if share := min(1, max(0, gap.Dot(path)/max(path.Dot(path), 1e-9))); gap.Sub(path.Scale(share)).Length() <= radius {
						want = append(want, e.ID())
					}
				}
				slices.Sort(got)
				if slices.Sort(want); !slices.Equal(got, want) {
					t.Errorf("tick %d: %s hit %v, want %v", tick, bolt.ID(), got, want)
				}
				found += len(want)
			}
			m.stir(ctx, 150)
		})
	}
	if found < 100 {
		t.Errorf("the sweeps found only %d", found)
	}
}

func TestAMoveThatWasUndoneLeavesTheIndexRight(t *testing.T) {
	s := open(t, room.Config{})
	s.do(func(ctx *room.Ctx) {
		for i := range 50 {
			ctx.Entities.Spawn(fmt.Sprint("e", i), room.Fields{X: float32(10 * i)})
		}
	})
	out := s.attempt(func(ctx *room.Ctx) {
		ctx.Entities.Get("e3").X, ctx.Entities.Get("e4").X = nan, 2e9
		shows(t, listed(ctx.Entities.Near(room.Vec3{X: 35}, 6, "")), "[]")
	})
	if len(out.Faults) == 0 {
		t.Fatal("the writes were taken")
	}
	s.do(func(ctx *room.Ctx) {
		shows(t, listed(ctx.Entities.Near(room.Vec3{X: 35}, 6, "")), "[e3@5 e4@5]")
		shows(t, len(ctx.Entities.Near(room.Vec3{}, math.Inf(1), "")), "50")
		_ = s.refuses(ctx, "a radius of 0 or more", func() { ctx.Entities.Near(room.Vec3{}, -1, "") })
		_ = s.refuses(ctx, "a finite point", func() { ctx.Entities.Near(room.Vec3{X: math.NaN()}, 1, "") })
	})
}
