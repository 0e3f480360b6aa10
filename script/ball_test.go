package script_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/ball"
)

// The SDK's tests say how a ball behaves. This holds Go's to it, among walls, a crease, a gutter, and cars that chase it or park.
func TestGosBallIsTheSDKsToTheBit(t *testing.T) {
	r := open(t, mustLoad(t, `import { BALL_DEFAULTS, stepBall } from "sametick/sim";`+module(`world: {
		boxes: [[-900, -900, -9, 900, 900, 0], [-900, -900, 700, 900, 900, 709], [-900, -900, 0, -800, 900, 700],
			[800, -900, 0, 900, 900, 700], [-900, -900, 0, 900, -800, 700], [-900, 800, 0, 900, 900, 700]],
		ramps: [[500, -800, 0, 800, 800, 200, 0, 0, 200], [-800, 500, 0, 800, 800, 200, 1, 0, 200], [-800, -200, 0, -500, 300, 150, 0, 0, 150]],
	},
	onMessage(ctx, name, { before, cars }) {
		const flat = ({ position, velocity }) => ({ ...position, vx: velocity.x, vy: velocity.y, vz: velocity.z });
		const b = { ...flat(before), g: before.g };
		const { changed, struckBy } = stepBall(ctx, b, BALL_DEFAULTS, cars.map((car) => ({ from: car.from, body: flat(car) })));
		ctx.log(b.x, b.y, b.z, b.vx, b.vy, b.vz, b.g, Number(changed), ...struckBy);
	}`), unhurried))
	const dt = 1.0 / 30
	random := rand.New(rand.NewPCG(1, 2))
	b, cars, speeds := ball.Ball{Position: room.Vec3{Z: 400}}, make([]ball.Car, 3), make([]float64, 3)
	var strikes, rolling, kept int
	for tick := 1; tick <= 3000/thinning; tick++ {
		for i := range cars {
			if tick%60 == 1 {
				speeds[i] = []float64{0, 0, 300, 2000}[random.IntN(4)]
			}
			car := &cars[i]
			toward := room.Vec3{X: b.Position.X - car.Position.X + random.Float64()*200 - 100, Y: b.Position.Y - car.Position.Y}
			car.From, car.Velocity = car.Position, toward.Scale(speeds[i]/toward.Length())
			car.Position = car.From.Add(car.Velocity.Scale(dt))
		}
		given, err := room.DataOf(map[string]any{"before": b, "cars": cars})
		if err != nil {
			t.Fatal(err)
		}
		out := r.Step(&room.Frame{Messages: []room.Message{{Name: "step", Data: given}}})
		result := b.Step(ball.Room{Tick: tick, DT: dt, World: r.Config().World}, ball.Defaults(), cars)
		got := []float64{b.Position.X, b.Position.Y, b.Position.Z, b.Velocity.X, b.Velocity.Y, b.Velocity.Z, b.G, 1}
		if !result.Changed {
			got[7], kept = 0, kept+1
		}
		for _, car := range result.StruckBy {
			got, strikes = append(got, float64(car)), strikes+1
		}
		var want []float64
		for word := range strings.FieldsSeq(strings.Join(out.Logs, " ")) {
			number, _ := strconv.ParseFloat(word, 64)
			want = append(want, number)
		}
		if fmt.Sprint(got) != fmt.Sprint(want) || math.IsNaN(got[0]) {
			t.Fatalf("tick %d, with the faults %v:\ngot  %v\nwant %v", tick, out.Faults, got, want)
		}
		if b.G == 0 {
			rolling++
		}
	}
	if thinning == 1 && min(strikes, rolling, kept) < 20 {
		t.Errorf("there were only %d strikes, %d ticks of rolling and %d without a launch", strikes, rolling, kept)
	}
}
