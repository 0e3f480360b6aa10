package main

import (
	"context"
	"errors"
	"time"
)

const (
	dronesFolder = "./examples/drones/twin"

	dronesTickCase, rollbackCase, dronesClientCase, rollbackBytesCase = "drones-tick", "drones-rollback", "drones-client", "drones-bytes"

	// The figures of a tick are microseconds, named as the Go benchmark's parts are.
	go100, go1000, script100, script1000 = "go100", "go1000", "script100", "script1000"

	meanMs, p99Ms = "meanMs", "p99Ms"
	frameMs       = 1000.0 / 60
)

func dronesCases() []benchCase {
	return []benchCase{
		{name: rollbackCase, run: rollDronesBack},
		{name: dronesTickCase, run: tickDrones},
		{name: dronesClientCase, run: drawDrones},
		{name: rollbackBytesCase, exact: true, run: func(ctx context.Context, r *rig, _ results) (figures, error) {
			down, err := r.benchmark(ctx, dronesFolder, "DronesBytes", "bytes-down/s")
			return figures{bytesDown: down}, err
		}},
	}
}

func dronesRows() []row {
	tenfold := func(label, many, few string) row {
		base := source{dronesTickCase, few}
		return row{label: label, own: source{dronesTickCase, many}, peer: base, reach: goal{text: "at most 12×", bound: 12, times: base}}
	}
	holds60 := goal{text: "at most 16.7", bound: frameMs}
	return []row{
		{label: "Restore and re-run 8 ticks in Go, 100 drones, % of a frame", own: source{rollbackCase, shareOfTick}, decimals: 1, reach: atMost(5)},
		{label: "The server's tick for drones as a script, % of a tick", own: source{dronesTickCase, shareOfTick}, decimals: 1, reach: atMost(25)},
		{label: "A tick in Go, µs: 100 drones", own: source{dronesTickCase, go100}},
		tenfold("A tick in Go, µs: 1,000 drones", go1000, go100),
		{label: "A tick as a script, µs: 100 drones", own: source{dronesTickCase, script100}},
		tenfold("A tick as a script, µs: 1,000 drones", script1000, script100),
		{label: "A Go client's frame, 1,000 drones at 250 ms, ms", own: source{dronesClientCase, meanMs}, decimals: 1, reach: holds60},
		{label: "The same, 99th percentile", own: source{dronesClientCase, p99Ms}, decimals: 1, reach: holds60},
		{label: "Rollback bytes down a player-second, 100 or 1,000 drones", own: source{rollbackBytesCase, bytesDown}, reach: atMost(4000)},
	}
}

func inMs(nanoseconds float64) float64 { return nanoseconds / float64(time.Millisecond) }

func rollDronesBack(ctx context.Context, r *rig, _ results) (figures, error) {
	took, err := r.benchmark(ctx, dronesFolder, "DronesRollback", "ns/op")
	return figures{shareOfTick: 100 * inMs(took) / frameMs}, err
}

// tickDrones gives each part the same ticks.
func tickDrones(ctx context.Context, r *rig, _ results) (figures, error) {
	measured := figures{}
	for _, part := range []string{go100, go1000, script100, script1000} {
		out, err := r.goTool(ctx, "test", "-run", "^$", "-bench", "DronesTick/^"+part+"$", "-benchtime", "1200x", dronesFolder)
		took, missing := largestMetric(out, "ns/op")
		if err = errors.Join(err, missing); err != nil {
			return nil, err
		}
		if measured[part] = took / float64(time.Microsecond); part == script100 {
			measured[shareOfTick] = 100 * inMs(took) / frameMs
		}
	}
	return measured, nil
}

func drawDrones(ctx context.Context, r *rig, _ results) (figures, error) {
	out, err := r.goTool(ctx, "test", "-run", "^$", "-bench", "DronesClient", "-benchtime", "1200x", dronesFolder)
	mean, noMean := largestMetric(out, "ns/op")
	late, noLate := largestMetric(out, "p99-ns")
	return figures{meanMs: inMs(mean), p99Ms: inMs(late)}, errors.Join(err, noMean, noLate)
}
