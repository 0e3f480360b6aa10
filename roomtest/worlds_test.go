package roomtest_test

import (
	"math/rand/v2"
	"testing"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
	"github.com/sametick/sametick/sim/collide"
)

func build(t *testing.T, spec collide.Spec) *collide.World {
	t.Helper()
	world, err := collide.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return world
}

// wallAt has a wall across the x axis, and so many boxes out of the way.
func wallAt(t *testing.T, x float64, clutter int) *collide.World {
	boxes, random := []collide.Box{{x, -10, -10, x + 1, 10, 10}}, rand.New(rand.NewPCG(1, 2))
	for range clutter {
		x, y := float64(1000*random.Float32()), float64(100+1000*random.Float32())
		boxes = append(boxes, collide.Box{float64(float32(x)), float64(float32(y)), 0, 2000, 2000, 1})
	}
	return build(t, collide.Spec{Boxes: boxes})
}

// creep goes along +x until it is a unit from a wall.
func creep(body *room.Fields, in room.Input, dt float64, world *collide.World) {
	way := float64(in.MoveX) * speed * dt
	if hit, found := world.Raycast(body.Position(), collide.Vec3{X: 1}, way+1); found {
		way = hit.Dist - 1
	}
	body.X += float32(way)
}

func startCreeping(t *testing.T, world *collide.World, network roomtest.Network) *play {
	p := start(t, room.Config{World: world}, roomtest.Options{Seed: 1, Network: network})
	p.onInput = running(creep)
	return p
}

func (p *play) joinCreeper(world *collide.World) *roomtest.Client {
	p.t.Helper()
	c, err := p.Connect(client.Options{World: world, Predict: client.Prediction{Step: creep}})
	if err != nil {
		p.t.Fatal(err)
	}
	return c
}

func TestAClientWithoutAWorldGetsTheServersAndOneWithItGetsNone(t *testing.T) {
	world := wallAt(t, 8, 5000)
	p := startCreeping(t, world, rough(100*ms))
	bare, equipped := p.joinCreeper(nil), p.joinCreeper(wallAt(t, 8, 5000))
	size := int64(len(world.Encode()))
	if got, spared := bare.Telemetry().BytesDown, equipped.Telemetry().BytesDown; got < size || spared > size/10 {
		t.Errorf("for a world of %d bytes, they got %d and %d", size, got, spared)
	}
	for _, c := range []*roomtest.Client{bare, equipped} {
		want := client.PredictionStatus{Active: true, World: world.Hash(), RoomWorld: world.Hash()}
		if got := c.Prediction(); got != want || c.World().Hash() != world.Hash() {
			t.Errorf("the prediction is %+v", got)
		}
		c.Input.MoveX = 1
	}
	p.Run(3 * second)
	for _, c := range []*roomtest.Client{bare, equipped} {
		if c.Me().X != 7 || c.Telemetry().Corrections != 0 {
			t.Errorf("it stopped at %v, after %d corrections", c.Me().X, c.Telemetry().Corrections)
		}
	}
}

func TestAClientInAnotherWorldPredictsNothingUntilItIsGivenTheRooms(t *testing.T) {
	world, other := wallAt(t, 8, 0), wallAt(t, 4, 0)
	p := startCreeping(t, world, steady(200*ms))
	c := p.joinCreeper(other)
	if got, want := c.Prediction(), (client.PredictionStatus{Reason: "world_mismatch", World: other.Hash(), RoomWorld: world.Hash()}); got != want {
		t.Errorf("the prediction is %+v; want %+v", got, want)
	}
	c.Input.MoveX = 1
	if p.Run(150 * ms); c.Me().X != 0 {
		t.Errorf("the body moved to %v before the server could answer", c.Me().X)
	}
	if p.Run(3 * second); c.Me().X != 7 {
		t.Errorf("the body stopped at %v, and not at the room's wall", c.Me().X)
	}
	c.SetWorld(world)
	c.Input.MoveX = -1
	if p.Run(150 * ms); !c.Prediction().Active || c.Me().X > 6.5 || c.Telemetry().Corrections != 0 {
		t.Errorf("in the room's world: %+v, at %v, %d corrections", c.Prediction(), c.Me().X, c.Telemetry().Corrections)
	}
}

func TestTopdownIsPredictedWhateverTheWorld(t *testing.T) {
	config := field()
	config.World = wallAt(t, 8, 0)
	c, err := start(t, config, roomtest.Options{}).Connect(client.Options{World: wallAt(t, 4, 0)})
	if err != nil || !c.Prediction().Active {
		t.Errorf("%v; the prediction is %+v", err, c.Prediction())
	}
}

func TestANewRoundsWorldIsThereWhenTheRestartIsHeard(t *testing.T) {
	maps := []*collide.World{wallAt(t, 8, 0), wallAt(t, 4, 3000), wallAt(t, 6, 3000), nil}
	p := startCreeping(t, maps[0], terrible())
	p.setup = func(config *room.Config, options room.Data) error {
		var i int
		err := options.Decode(&i)
		config.World = maps[i]
		return err
	}
	c := p.joinCreeper(nil)
	var heard []uint32
	c.On(room.RestartEvent, func(client.Event) { heard = append(heard, c.World().Hash()) })
	// The second of a pair comes while the first's world is still on its way.
	for _, rounds := range [][]int{{1}, {3}, {1, 2}, {1, 2}, {0, 0}} {
		heard = nil
		for _, i := range rounds {
			p.once = func(ctx *room.Ctx) { ctx.Restart(i) }
			p.Run(400 * ms)
		}
		want := maps[rounds[len(rounds)-1]].Hash()
		p.RunUntil(60*second, func() bool { return len(heard) == len(rounds) })
		if heard[len(heard)-1] != want || c.Prediction().RoomWorld != want || c.Err() != nil {
			t.Fatalf("for the maps %v it had %v, and not %d; %v", rounds, heard, want, c.Err())
		}
	}
}

func TestTheLargestWorldArrivesAndCostsNoSeat(t *testing.T) {
	world := wallAt(t, 8, collide.MaxBoxes-1)
	p := startCreeping(t, world, rough(100*ms))
	began := p.Now()
	c := p.joinCreeper(nil)
	t.Logf("%d bytes took %v", len(world.Encode()), p.Now()-began)
	if p.Run(second); p.Diagnostics(c.ID()).InputsNeutral > 0 {
		t.Error("neutral inputs ran while the world was on its way")
	}
	if again := c.Reload(); again.World().Hash() != world.Hash() || again.ID() != c.ID() {
		t.Errorf("after a reload, %s has the world %d", again.ID(), again.World().Hash())
	}
}
