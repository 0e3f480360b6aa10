package main

import "context"

const (
	cratesCase, physicsCase = "crates", "physics"
	// Its figures are microseconds a step, named as the Go benchmark's parts are.
	fewBodies, manyBodies = "100", "1000"
)

func withPhysics(t table) table {
	few := source{physicsCase, fewBodies}
	t.cases = append(t.cases, scriptTick(cratesCase, "CratesTick"), benchCase{name: physicsCase, run: stepBodies})
	t.rows = append(t.rows,
		row{label: "Crates, 40 of them and 4 porters, % of a tick", own: source{cratesCase, shareOfTick}, decimals: 1, reach: atMost(25)},
		row{label: "A physics step, µs: 100 bodies", own: few},
		row{label: "A physics step, µs: 1,000 bodies", own: source{physicsCase, manyBodies}, peer: few, reach: goal{text: "at most 15×", bound: 15, times: few}},
	)
	return t
}

func stepBodies(ctx context.Context, r *rig, _ results) (figures, error) {
	measured := figures{}
	for _, part := range []string{fewBodies, manyBodies} {
		took, err := r.benchmark(ctx, "./sim/physics", "^BenchmarkStep$/^"+part+"$", "ns/op")
		if err != nil {
			return nil, err
		}
		measured[part] = took / 1000
	}
	return measured, nil
}
