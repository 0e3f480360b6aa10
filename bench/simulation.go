package main

import (
	"context"
	"fmt"
)

const (
	amongCase = "firstperson"
	// Its figures are nanoseconds a step, named as the Go benchmark's parts are.
	nearSolids, wholeMap, tenfoldMap = "near", "map", "tenfold"
)

func simulationTable() table {
	near := source{amongCase, nearSolids}
	against := func(label, figure string, times float64) row {
		reach := goal{text: fmt.Sprintf("at most %v×", times), bound: times, times: near}
		return row{label: label, own: source{amongCase, figure}, peer: near, reach: reach}
	}
	return table{
		title: "Simulation", peer: "the first",
		cases: []benchCase{{name: amongCase, run: stepAmongSolids}},
		rows: []row{
			{label: "A firstperson step, ns: only the nearby solids", own: near},
			against("A firstperson step, ns: 1,500 boxes and 60 ramps", wholeMap, 1.5),
			against("A firstperson step, ns: ten times as many", tenfoldMap, 2),
		},
	}
}

func stepAmongSolids(ctx context.Context, r *rig, _ results) (figures, error) {
	measured := figures{}
	for _, part := range []string{nearSolids, wholeMap, tenfoldMap} {
		out, err := r.goTool(ctx, "test", "-run", "^$", "-bench", "FirstpersonAmong/^"+part+"$", "./sim/preset")
		if err == nil {
			measured[part], err = largestMetric(out, "ns/op")
		}
		if err != nil {
			return nil, err
		}
	}
	return measured, nil
}
