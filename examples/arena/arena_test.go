package arena_test

import (
	"math"
	"slices"
	"testing"

	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/room"
)

// duel steps a room by frames. Its players are named "a", "b" and so on.
type duel struct {
	t     *testing.T
	room  *room.Room
	seq   map[string]int
	hits  []arena.Hit
	beams []arena.Beam
}

// placed is the arena with its first spawns at known points.
type placed struct {
	*arena.Arena
	Points []room.Vec3
}

func (g *placed) OnJoin(ctx *room.Ctx, p *room.Player) {
	g.Arena.OnJoin(ctx, p)
	ctx.Entities.Get(p.ID).SetPosition(g.Points[p.Seat-1])
}

func newDuel(t *testing.T, points ...room.Vec3) *duel {
	t.Helper()
	r, err := room.New(&placed{arena.New().(*arena.Arena), points}, room.Header{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	d := &duel{t: t, room: r, seq: map[string]int{}}
	var joins []room.Join
	for i := range points {
		joins = append(joins, room.Join{ID: string(rune('a' + i))})
	}
	d.step(room.Frame{Joins: joins})
	return d
}

func (d *duel) step(frame room.Frame) {
	d.t.Helper()
	outcome := d.room.Step(&frame)
	for _, fault := range outcome.Faults {
		d.t.Fatal(fault)
	}
	for _, event := range outcome.Events {
		switch event.Type {
		case "hit":
			d.hits = append(d.hits, decode[arena.Hit](d.t, event.Data))
		case "beam":
			d.beams = append(d.beams, decode[arena.Beam](d.t, event.Data))
		}
	}
}

func decode[T any](t *testing.T, data room.Data) (v T) {
	t.Helper()
	if err := data.Decode(&v); err != nil {
		t.Fatal(err)
	}
	return v
}

// turn is a player's part of a frame: the same input, n times.
func (d *duel) turn(player string, n int, in room.Input) room.Turn {
	turn := room.Turn{Player: player}
	for range n {
		d.seq[player]++
		in.Seq = d.seq[player]
		turn.Inputs = append(turn.Inputs, in)
	}
	return turn
}

func (d *duel) hold(player string, ticks int, in room.Input) {
	d.t.Helper()
	for range ticks {
		d.step(room.Frame{Turns: []room.Turn{d.turn(player, 1, in)}})
	}
}

func (d *duel) wait(ticks int) {
	d.t.Helper()
	for range ticks {
		d.step(room.Frame{})
	}
}

func (d *duel) all(kind string) (found []room.EntityState) {
	for _, e := range d.room.Entities() {
		if e.Kind == kind {
			found = append(found, e)
		}
	}
	return found
}

func (d *duel) body(player string) room.EntityState {
	d.t.Helper()
	for _, e := range d.all("player") {
		if e.Owner == player {
			return e
		}
	}
	d.t.Fatalf("%s has no body", player)
	return room.EntityState{}
}

func near(got float32, want float64) bool { return math.Abs(float64(got)-want) < 1e-4 }

var (
	fire  = room.Input{Buttons: arena.Fire}
	rifle = room.Input{Buttons: arena.Rifle}
)

func TestABoltLeavesTheBodyAlongItsAimAtTwentyUnitsASecond(t *testing.T) {
	d := newDuel(t, room.Vec3{X: 3, Y: -4})
	d.hold("a", 1, room.Input{Buttons: arena.Fire, Yaw: math.Pi / 2})
	bolts := d.all("bolt")
	if len(bolts) != 1 {
		t.Fatalf("got %d bolts, want 1", len(bolts))
	}
	if b := bolts[0]; b.X != 3 || b.Y != -4 || !near(b.VX, 0) || !near(b.VY, 20) || b.Src != "a" {
		t.Errorf("got %+v", b)
	}
}

func TestTheBoltsCooldownIsTenInputsHoweverTheyAreBunched(t *testing.T) {
	for _, perTick := range []int{1, 3} {
		d := newDuel(t, room.Vec3{X: -20})
		for range 30 / perTick {
			d.step(room.Frame{Turns: []room.Turn{d.turn("a", perTick, fire)}})
		}
		var ids []string
		for _, bolt := range d.all("bolt") {
			ids = append(ids, bolt.ID)
		}
		if want := []string{"a.1.0", "a.11.0", "a.21.0"}; !slices.Equal(ids, want) {
			t.Errorf("%d inputs a tick launched %v, want %v", perTick, ids, want)
		}
	}
}

func TestABoltEndsAfterSixtyTicksOrAtTheWall(t *testing.T) {
	for name, c := range map[string]struct {
		from  room.Vec3
		yaw   float32
		ticks int
	}{
		"along the diagonal": {room.Vec3{X: -19, Y: -19}, math.Pi / 4, 60},
		"5 units from +x":    {room.Vec3{X: 15}, 0, 8},
		"5 units from -y":    {room.Vec3{Y: -15}, -math.Pi / 2, 8},
	} {
		d := newDuel(t, c.from)
		d.hold("a", 1, room.Input{Buttons: arena.Fire, Yaw: c.yaw})
		flown := 0
		for ; len(d.all("bolt")) > 0 && flown < 100; flown++ {
			d.wait(1)
		}
		if flown != c.ticks {
			t.Errorf("%s: it flew for %d ticks, want %d", name, flown, c.ticks)
		}
	}
}

func TestABoltTakesTenHitPointsFromTheFirstBodyInItsWay(t *testing.T) {
	d := newDuel(t, room.Vec3{}, room.Vec3{X: 10}, room.Vec3{X: 12})
	d.hold("a", 1, fire)
	d.wait(14) // 9.33 units, and the body starts at 9.4
	if len(d.hits) != 0 {
		t.Fatalf("it hit before it arrived: %v", d.hits)
	}
	d.wait(1)
	if bolts := d.all("bolt"); len(bolts) != 0 {
		t.Errorf("it flew on: %v", bolts)
	}
	d.wait(30)
	if want := []arena.Hit{{By: "a", Target: "b", HP: 90}}; !slices.Equal(d.hits, want) {
		t.Errorf("got %v, want %v", d.hits, want)
	}
	if a, b, c := d.body("a").HP, d.body("b").HP, d.body("c").HP; a != 100 || b != 90 || c != 100 {
		t.Errorf("hit points are %v, %v and %v", a, b, c)
	}
}

func TestABoltMissesABodyFurtherAsideThanItsRadius(t *testing.T) {
	for aside, hits := range map[float64]int{0.59: 1, 0.61: 0} {
		d := newDuel(t, room.Vec3{}, room.Vec3{X: 10, Y: aside})
		d.hold("a", 1, fire)
		d.wait(30)
		if len(d.hits) != hits {
			t.Errorf("%v aside: got %d hits, want %d", aside, len(d.hits), hits)
		}
	}
}

func TestTheTenthBoltRespawnsTheVictimAndCountsAKill(t *testing.T) {
	d := newDuel(t, room.Vec3{}, room.Vec3{X: 2})
	d.hold("a", 90, fire)
	if b := d.body("b"); b.HP != 10 || b.Epoch != 1 || d.body("a").Flags != 0 {
		t.Fatalf("after nine bolts: %+v", b)
	}
	d.hold("a", 10, fire)
	if last := d.hits[len(d.hits)-1]; last != (arena.Hit{By: "a", Target: "b", HP: 0}) {
		t.Errorf("the last hit is %+v", last)
	}
	if b := d.body("b"); b.HP != 100 || b.Epoch != 2 || b.Flags != 0 || b.X == 2 || max(b.X, -b.X, b.Y, -b.Y) > 20 {
		t.Errorf("the victim is %+v", b)
	}
	if a := d.body("a"); a.Flags != 1 || a.Epoch != 1 {
		t.Errorf("the killer is %+v", a)
	}
}

func TestABoltStillKillsAfterItsShooterHasLeft(t *testing.T) {
	d := newDuel(t, room.Vec3{}, room.Vec3{X: 5})
	d.hold("a", 91, fire)
	d.step(room.Frame{Leaves: []room.Leave{{Player: "a", Reason: room.Left}}})
	d.wait(10)
	if bodies := d.all("player"); len(bodies) != 1 || bodies[0].Epoch != 2 {
		t.Errorf("got %+v, want only the victim, in a second life", bodies)
	}
}

func TestTheRifleTakesTwentyFiveAtOnceEveryThirtyInputs(t *testing.T) {
	d := newDuel(t, room.Vec3{X: -10, Y: 1}, room.Vec3{X: 10, Y: 1}, room.Vec3{X: 12, Y: 1})
	d.hold("a", 1, rifle)
	if len(d.beams) != 1 || d.body("b").HP != 75 {
		t.Fatalf("got beams %v and hits %v", d.beams, d.hits)
	}
	if b := d.beams[0]; b.By != "a" || b.X != -10 || b.Y != 1 || b.Yaw != 0 || !near(b.Length, 19.4) {
		t.Errorf("the beam is %+v", b)
	}
	d.hold("a", 29, rifle)
	if len(d.beams) != 1 {
		t.Errorf("it fired within its cooldown: %v", d.beams)
	}
	d.hold("a", 1, rifle)
	if b, c := d.body("b").HP, d.body("c").HP; b != 50 || c != 100 {
		t.Errorf("the target has %v and the body behind it %v", b, c)
	}
}

func TestTheRifleReachesThirtyUnits(t *testing.T) {
	d := newDuel(t, room.Vec3{X: -20}, room.Vec3{X: 11})
	d.hold("a", 1, rifle)
	if len(d.hits) != 0 || len(d.beams) != 1 || d.beams[0].Length != 30 {
		t.Errorf("got beams %v and hits %v", d.beams, d.hits)
	}
}

func TestTheRifleHitsWhereTheShooterSawTheTarget(t *testing.T) {
	for rewound, hits := range map[bool]int{true: 1, false: 0} {
		d := newDuel(t, room.Vec3{}, room.Vec3{X: 10})
		shot := rifle
		if rewound {
			shot.View = room.View{From: d.room.Tick(), To: d.room.Tick()}
		}
		d.hold("b", 8, room.Input{MoveY: 1})
		d.hold("a", 1, shot)
		if len(d.hits) != hits {
			t.Errorf("rewound %v: got %d hits, want %d", rewound, len(d.hits), hits)
		}
	}
}

func TestARifleShotAtAnEarlierLifeDoesNotHurtTheNext(t *testing.T) {
	d := newDuel(t, room.Vec3{}, room.Vec3{X: 10}, room.Vec3{X: -5})
	d.hold("a", 90, rifle)
	late := rifle
	late.View = room.View{From: d.room.Tick(), To: d.room.Tick()}
	d.hold("a", 1, rifle)
	d.step(room.Frame{Leaves: []room.Leave{{Player: "a", Reason: room.Left}}})
	d.hold("c", 1, late)
	if beam := d.beams[len(d.beams)-1]; beam.By != "c" {
		t.Fatalf("the last beam is %+v", beam)
	} else if !near(beam.Length, 14.4) {
		t.Errorf("the beam is %v long, want it to stop where the target was seen", beam.Length)
	}
	if b := d.body("b"); b.Epoch != 2 || b.HP != 100 {
		t.Errorf("the target is %+v, want unhurt in a second life", b)
	}
}
