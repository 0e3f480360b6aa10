package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func printed(t *testing.T, done results) string {
	var out strings.Builder
	if err := arenaTable().print(&out, done); err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(` {2,}`).ReplaceAllString(out.String(), " | ")
}

func runsOf(benchCase, figure string, values ...float64) (done results) {
	for i, value := range values {
		done = append(done, run{Case: benchCase, Round: i + 1, Figures: figures{figure: value}})
	}
	return done
}

func TestARowHasTheMedianTheSpreadTheRatioAndTheVerdict(t *testing.T) {
	peer := runsOf(peerCase, playersACore, 1100, 900, 1000)
	for want, done := range map[string]results{
		"core: UDP | 5000 | 4000 to 9000 | 3 of 3 | 5.00× | at least 5× | met":  append(runsOf(udpCase, playersACore, 9000, 4000, 5000), peer...),
		"WebSocket | 2990 | 2980 to 3000 | 2 of 2 | 2.99× | at least 3× | miss": append(runsOf(wsCase, playersACore, 3000, 2980), peer...),
		"core: UDP | 9000 | 1 of 1 | at least 5× | unknown without colyseus":    runsOf(udpCase, playersACore, 9000),
		"WebSocket | 600 | 1 of 1 | at most 600 | met":                          runsOf(wsCase, bytesUp, 600),
		"WebSocket | 601 | 1 of 1 | at most 600 | missed":                       runsOf(wsCase, bytesUp, 601),
		"| 51.0 | 1 of 1 | 0.51× | at most 0.5× | missed":                       append(runsOf(udpCase, residentMiB, 51), runsOf(peerCase, residentMiB, 100)...),
		"2,000 players | 301 | 1 of 1 | at most as at 200 | missed":             append(runsOf(manyCase, cpuAPlayer, 301), runsOf(udpCase, cpuAPlayer, 300)...),
	} {
		if got := printed(t, done); !strings.Contains(got, want) {
			t.Errorf("want %q in:%s", want, got)
		}
	}
}

func TestCasesTakeTurnsAndAnInvalidRunIsLeftOutAndNamed(t *testing.T) {
	giving := func(err error) func(context.Context, *rig, results) (figures, error) {
		return func(context.Context, *rig, results) (figures, error) { return figures{playersACore: 7777}, err }
	}
	done := runRounds(t.Context(), &rig{}, []benchCase{
		{name: peerCase, run: runPeer},
		{name: udpCase, run: giving(errors.New("too few states"))},
		{name: sdkCase, exact: true, run: giving(nil)},
	}, 2, io.Discard)
	var order []string
	for _, r := range done {
		order = append(order, r.Case)
	}
	if want := []string{peerCase, udpCase, sdkCase, peerCase, udpCase}; !slices.Equal(order, want) {
		t.Errorf("the order is %v; want %v", order, want)
	}
	got := printed(t, done)
	for _, want := range []string{"core: Colyseus | not measured", "core: UDP | invalid | 0 of 2", "arena-udp, round 2, is invalid: too few states"} {
		if !strings.Contains(got, want) || strings.Contains(got, "7777") {
			t.Errorf("want %q, and no figure, in:%s", want, got)
		}
	}
	if err := done.verdict(); !strings.Contains(fmt.Sprint(err), "2 of 5 runs were invalid") {
		t.Errorf("the verdict is %v", err)
	}
}

func TestARunIsValidOnlyIfTheWorkWasDone(t *testing.T) {
	good := figures{frameRate: 60, inputRate: 30, stateRate: 29.9, eventRate: 2.5, disconnects: 0}
	if err := checkWork(good, true); err != nil {
		t.Error(err)
	}
	for figure, value := range (figures{frameRate: 25, inputRate: 27, stateRate: 15, eventRate: 0, disconnects: 1}) {
		bad := maps.Clone(good)
		bad[figure] = value
		if err := checkWork(bad, true); !strings.Contains(fmt.Sprint(err), figure) {
			t.Errorf("%s of %v gave %v", figure, value, err)
		}
	}
}

func TestChoosingACaseBringsTheOneThatItNeeds(t *testing.T) {
	chosen, err := choose(tables(), regexp.MustCompile("floor-ws"))
	if err != nil || len(chosen) != 2 || chosen[0].name != wsCase || chosen[1].name != wsFloorCase {
		t.Errorf("chose %v, %v", chosen, err)
	}
	if _, err := choose(tables(), regexp.MustCompile("quic")); !strings.Contains(fmt.Sprint(err), "choose from colyseus, arena-udp") {
		t.Errorf("no match gave %v", err)
	}
}

func TestAFigureThatWasNotReportedIsNotTakenForZero(t *testing.T) {
	const output = "BenchmarkA-2  10  5 ns/op  0.25 engine-allocs/tick  9 allocs/op\nBenchmarkB-2  10  0 engine-allocs/tick\n"
	if most, err := largestMetric(output, allocations); most != 0.25 || err != nil {
		t.Errorf("got %v, %v; want 0.25", most, err)
	}
	if _, err := largestMetric("PASS\n", allocations); err == nil {
		t.Error("a benchmark that never ran gave a figure")
	}
	if err := (line{"other": 1.0}).copyInto(figures{}, map[string]string{bytesUp: "up"}); err == nil {
		t.Error("a line without the key gave a figure")
	}
}

func TestANamedPeerMustExistAndNoneNeedBeNamed(t *testing.T) {
	if script, err := findPeer(""); script != "" || err != nil {
		t.Errorf("with none named: %q, %v", script, err)
	}
	if _, err := findPeer(t.TempDir()); !strings.Contains(fmt.Sprint(err), "--peer") {
		t.Errorf("with an empty folder: %v", err)
	}
}

func TestTheSDKAsServeBundlesItIsAtMost25kB(t *testing.T) {
	weights, err := weighSDK(t.Context(), nil, nil)
	if got := weights[gzippedKB]; err != nil || got < 1 || got > 25 {
		t.Errorf("it weighs %v kB: %v", got, err)
	}
}
