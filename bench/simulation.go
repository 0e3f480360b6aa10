package main

import (
	"context"
	"fmt"
	"time"
)

const (
	amongCase = "firstperson"
	// Its figures are nanoseconds a step, named as the Go benchmark's parts are.
	nearSolids, wholeMap, tenfoldMap = "near", "map", "tenfold"

	shooterCase, carballCase = "shooter", "carball"
	shareOfTick              = "percentOfTick"
)

func simulationTable() table {
	near := source{amongCase, nearSolids}
	against := func(label, figure string, times float64) row {
		reach := goal{text: fmt.Sprintf("at most %v×", times), bound: times, times: near}
		return row{label: label, own: source{amongCase, figure}, peer: near, reach: reach}
	}
	t := table{
		title: "Simulation", peer: "the first",
		cases: []benchCase{{name: amongCase, run: stepAmongSolids}, scriptTick(shooterCase, "ShooterTick"), scriptTick(carballCase, "CarballTick")},
		rows: []row{
			{label: "A firstperson step, ns: only the nearby solids", own: near},
			against("A firstperson step, ns: 1,500 boxes and 60 ramps", wholeMap, 1.5),
			against("A firstperson step, ns: ten times as many", tenfoldMap, 2),
			{label: "A script of 64 players on the first map, % of a tick", own: source{shooterCase, shareOfTick}, decimals: 1, reach: atMost(25)},
			{label: "Car football, 8 cars and 8 sub-steps, % of a tick", own: source{carballCase, shareOfTick}, decimals: 1, reach: atMost(10)},
		},
	}
	t.cases, t.rows = append(t.cases, dronesCases()...), append(t.rows, dronesRows()...)
	return t
}

func stepAmongSolids(ctx context.Context, r *rig, _ results) (measured figures, err error) {
	measured = figures{}
	for _, part := range []string{nearSolids, wholeMap, tenfoldMap} {
		if measured[part], err = r.benchmark(ctx, "./sim/preset", "FirstpersonAmong/^"+part+"$", "ns/op"); err != nil {
			return nil, err
		}
	}
	return measured, nil
}

// scriptTick is the Go benchmark of an example that runs at 60 Hz.
func scriptTick(example, name string) benchCase {
	const tick = float64(time.Second) / 60
	return benchCase{name: example, run: func(ctx context.Context, r *rig, _ results) (figures, error) {
		took, err := r.benchmark(ctx, "./examples/"+example, name, "ns/op")
		return figures{shareOfTick: 100 * took / tick}, err
	}}
}
