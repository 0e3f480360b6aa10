package main

import (
	"context"
	"fmt"
	"math"
	"time"
)

const (
	// The addresses of the two hosts, whose namespaces have no other route.
	serverHost, playersHost = "192.0.2.1", "192.0.2.2"
	lossDelay               = farLatencyMs * time.Millisecond
	realLoss                = 5 // percent, each way
	// lossTolerance is how far from what was asked the loss of a valid run is, in percent of packets.
	lossTolerance = 1.5
)

// The percentiles of a state's age.
var ageFigures = []string{"p50", "p90", "p99"}

func lossTable() table {
	t := table{title: "Age of the newest state in a frame, ms, at a round trip of 100 ms", peer: "WebSocket"}
	for _, loss := range []float64{0, realLoss} {
		name := func(over transport) string { return fmt.Sprintf("loss-%v-%s", loss, over.name) }
		for _, over := range []transport{webSocket, webTransport} {
			t.cases = append(t.cases, benchCase{name: name(over), run: lossyPlay{over, loss}.run})
		}
		for _, figure := range ageFigures {
			label, other := fmt.Sprintf("%v%% loss, %s: ", loss, figure), source{name(webSocket), figure}
			t.rows = append(t.rows,
				row{label: label + "WebSocket", own: other},
				row{label: label + "WebTransport", own: source{name(webTransport), figure}, peer: other})
		}
	}
	return t
}

// lossyPlay is the arena, with its server and its players on two hosts.
type lossyPlay struct {
	transport transport
	loss      float64 // percent
}

func (l lossyPlay) run(ctx context.Context, r *rig, _ results) (figures, error) {
	ctx, cancel := context.WithTimeout(ctx, r.duration+playPatience)
	defer cancel()
	hosts, err := newCable([2]string{serverHost, playersHost}, lossDelay, l.loss)
	if err != nil {
		return nil, err
	}
	defer hosts.close()
	server, address, err := listening(hosts.start(ctx, 0, r.path(agesProgram), "serve", "--json", "--addr", serverHost+":0"))
	if err != nil {
		return nil, err
	}
	defer server.end()
	load, err := hosts.start(ctx, 1, r.path(agesProgram), "watch", address, l.transport.name, r.duration.String())
	if err != nil {
		return nil, err
	}
	defer load.end()
	report, err := load.await("report")
	if err != nil {
		return nil, err
	}
	measured, keys := figures{}, map[string]string{frameRate: "frames"}
	for _, figure := range ageFigures {
		keys[figure] = figure
	}
	if err := report.copyInto(measured, keys); err != nil {
		return nil, err
	}
	if lost := hosts.lostPercent(); math.Abs(lost-l.loss) > lossTolerance {
		return nil, fmt.Errorf("%.1f%% of packets were lost, and not %v%%", lost, l.loss)
	}
	return measured, checkFrames(measured)
}
