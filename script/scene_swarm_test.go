//go:build !race

package script_test

import (
	_ "embed"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/sametick/sametick/room"
)

//go:embed testdata/swarm.ts
var swarmSource string

func swarm(tb testing.TB, drones int) *room.Room {
	tb.Helper()
	program, err := load(strings.Replace(swarmSource, "COUNT = 100", fmt.Sprint("COUNT = ", drones), 1), unhurried)
	if err != nil {
		tb.Fatal(err)
	}
	r, err := room.New(program.New(), room.Header{Seed: 7})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(r.Release)
	r.Step(joins("a", "b", "c", "d"))
	return r
}

// circling has each of the four run in a ring.
func circling(tick int) *room.Frame {
	frame := &room.Frame{}
	for i, id := range []string{"a", "b", "c", "d"} {
		y, x := math.Sincos(float64(tick)/40 + float64(i)*math.Pi/2)
		frame.Turns = append(frame.Turns, room.Turn{Player: id, Inputs: []room.Input{{Seq: tick, MoveX: float32(x), MoveY: float32(y)}}})
	}
	return frame
}

func TestTheDefaultBudgetAllowsAThousandDrones(t *testing.T) {
	r := swarm(t, 1000)
	for range 5 {
		logs(t, r, circling(r.Tick()+1))
	}
	wave := stage(t, `prefabs: { drone: { tags: ["drone"], behaviors: [{ use: "drone" }], components: [{ type: "sphere", radius: 1 }] } },
	behaviors: { drone: { init(ctx) { ctx.state.speed = ctx.props.speed }, dispose() {} }, director: { update({ world, time }) {
		for (const drone of world.query({ tag: "drone" })) world.despawn(drone);
		for (let i = 0; i < 1000 && time.frame === 1; i++) world.spawn("drone", { position: [i, 0, 1], props: { speed: i } });
		log(world.query().length);
	} } }, entities: [{ id: "e", behaviors: [{ use: "director" }] }]`)
	logs(t, wave, idle(), "1001")
	logs(t, wave, idle(), "1")
}
