package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"time"
)

// The figures of a server under load. The rates are for each player and second.
const (
	cpuAPlayer   = "cpuMicrosecondsPerPlayerSecond"
	playersACore = "playersPerCore"
	residentMiB  = "residentMiB"
	kiBAPlayer   = "residentKiBPerPlayer"
	lateMs       = "tickLateP99Ms"
	bytesDown    = "downBytesPerPlayerSecond"
	bytesUp      = "upBytesPerPlayerSecond"
	frameRate    = "framesPerPlayerSecond"
	inputRate    = "inputsPerPlayerSecond"
	stateRate    = "statesPerPlayerSecond"
	eventRate    = "eventsPerPlayerSecond"
	disconnects  = "disconnects"
)

const (
	// A valid run keeps within the same band about 30 a second as the peer's must.
	leastRate, mostRate = 28, 31
	// leastFrames is of the load's 60. With fewer, inputs share packets, which spares the server work.
	leastFrames = 50
	// leastEvents is well below the arena's usual 2.5, and above a room where nobody shoots.
	leastEvents = 1
	// playersALoadCore is about how many bots a core can draw at 60 Hz, beside their share of the server.
	playersALoadCore = 500
	// loadMargin keeps the load going until the server has been read for the last time.
	loadMargin = 500 * time.Millisecond
	// playPatience is how long a run may take beyond its warm-up and duration.
	playPatience = 2 * time.Minute

	kiB, miB = 1 << 10, 1 << 20
)

// A transport has its name on the command line, and the bytes that it adds to a
// small packet, as docs/transports.md gives them.
type transport struct {
	name             string
	addsDown, addsUp float64
}

var (
	udp       = transport{"udp", 19, 22}
	webSocket = transport{"ws", 2, 6}
	// What QUIC adds varies, and it has no floor here.
	webTransport = transport{name: "webtransport"}
)

// A play is a server in one process, and its load in another.
type play struct {
	program     string
	serve, load []string // arguments; the load also gets the url, the players and the duration
	players     int
	// report and stopped give the key of each figure in those lines. The second may be nil.
	report, stopped map[string]string
}

// measure reads the server from outside, after the warm-up. The load's rates cover the warm-up too.
func (p play) measure(ctx context.Context, r *rig) (figures, error) {
	ctx, cancel := context.WithTimeout(ctx, r.warmUp+r.duration+playPatience)
	defer cancel()
	server, address, err := listening(start(ctx, r.path(p.program), p.serve...))
	if err != nil {
		return nil, err
	}
	defer server.end()
	load, err := start(ctx, r.path(p.program), append(p.load, address,
		"--players", strconv.Itoa(p.players), "--duration", (r.warmUp+r.duration+loadMargin).String())...)
	if err != nil {
		return nil, err
	}
	defer load.end()
	if _, err := load.await("joined"); err != nil {
		return nil, err
	}
	measured, err := p.watch(ctx, r, server.command.Process.Pid)
	if err != nil {
		return nil, err
	}
	report, err := load.await("report")
	if err != nil {
		return nil, err
	}
	var stopped line
	if server.stop(); p.stopped != nil {
		if stopped, err = server.await("stopped"); err != nil {
			return nil, err
		}
	}
	return measured, errors.Join(report.copyInto(measured, p.report), stopped.copyInto(measured, p.stopped))
}

// usage is what a process has used up to a moment.
type usage struct {
	at       time.Time
	cpu      time.Duration // user and system, of all its threads
	resident int64         // bytes
}

func (p play) watch(ctx context.Context, r *rig, pid int) (figures, error) {
	after := func(wait time.Duration) (usage, error) {
		select {
		case <-ctx.Done():
			return usage{}, ctx.Err()
		case <-time.After(wait):
			return usageOf(pid)
		}
	}
	first, err := after(r.warmUp)
	if err != nil {
		return nil, err
	}
	last, err := after(r.duration)
	if err != nil {
		return nil, err
	}
	cores, players := float64(last.cpu-first.cpu)/float64(last.at.Sub(first.at)), float64(p.players)
	if cores <= 0 {
		return nil, errors.New("the server used no CPU")
	}
	return figures{
		playersACore: players / cores, cpuAPlayer: cores / players * float64(time.Second/time.Microsecond),
		residentMiB: float64(last.resident) / miB, kiBAPlayer: float64(last.resident) / kiB / players,
	}, nil
}

// enginePlay is a game under `sametick load`.
type enginePlay struct {
	// program and game are sametick and its arena, unless they are set.
	program, game string
	transport     transport
	players       int
	secure        bool
	// latencyMs, if set, takes `dev` and its simulated network, whose CPU means nothing.
	latencyMs int
}

func (a enginePlay) run(ctx context.Context, r *rig, _ results) (figures, error) {
	if cores := a.players / playersALoadCore; runtime.NumCPU() < cores {
		return nil, fmt.Errorf("%w: the server and %d bots need %d cores, and this machine has %d", errAbsent, a.players, cores, runtime.NumCPU())
	}
	game := cmp.Or(a.game, "arena")
	p := play{
		program: cmp.Or(a.program, engineProgram), players: a.players,
		serve: []string{"serve"}, load: []string{"load", "--json", "--transport", a.transport.name},
		report: map[string]string{}, stopped: map[string]string{lateMs: lateMs},
	}
	for _, figure := range []string{bytesDown, bytesUp, frameRate, inputRate, stateRate, eventRate, disconnects} {
		p.report[figure] = figure
	}
	if a.latencyMs > 0 {
		p.serve = []string{"dev", "--bots", "0", "--latency", strconv.Itoa(a.latencyMs)}
	}
	p.serve = append(p.serve, game, "--json", "--addr", "127.0.0.1:0")
	if a.secure {
		p.serve = append(p.serve, "--tls-cert", r.path(certFile), "--tls-key", r.path(keyFile))
		p.load = append(p.load, "--ca", r.path(certFile))
	}
	measured, err := p.measure(ctx, r)
	if err != nil {
		return nil, err
	}
	return measured, checkWork(measured, a.program == "")
}

// checkWork refuses a run in which the server did less than the workload asks.
func checkWork(measured figures, shoots bool) error {
	switch {
	case measured[disconnects] > 0:
		return fmt.Errorf("there were %v disconnects", measured[disconnects])
	case measured[frameRate] < leastFrames:
		return checkFrames(measured)
	case shoots && measured[eventRate] < leastEvents:
		return fmt.Errorf("%s is %.2f, so too few shots hit", eventRate, measured[eventRate])
	}
	return checkRates(measured, inputRate, stateRate)
}

func checkFrames(measured figures) error {
	if measured[frameRate] < leastFrames {
		return fmt.Errorf("%s is %.1f, so the load fell behind; is the machine busy?", frameRate, measured[frameRate])
	}
	return nil
}

func checkRates(measured figures, names ...string) error {
	for _, name := range names {
		if rate := measured[name]; rate < leastRate || rate > mostRate {
			return fmt.Errorf("%s is %.1f, outside %d to %d; is the machine busy?", name, rate, leastRate, mostRate)
		}
	}
	return nil
}

// floorPlay is the server with no game, moving packets of the mean size that another case measured.
type floorPlay struct {
	transport transport
	like      string
}

func (f floorPlay) run(ctx context.Context, r *rig, earlier results) (figures, error) {
	if len(earlier.sample(source{f.like, bytesDown})) == 0 {
		return nil, fmt.Errorf("%w: it takes its packet sizes from %s, which has had no valid run", errAbsent, f.like)
	}
	size := func(bytes, packets string, added float64) string {
		mean := earlier.sample(source{f.like, bytes}).median() / earlier.sample(source{f.like, packets}).median()
		return fmt.Sprint(math.Round(mean - added))
	}
	measured, err := play{
		program: floorProgram, players: usualPlayers,
		serve:  []string{"serve", "--transport", f.transport.name, "--down", size(bytesDown, stateRate, f.transport.addsDown)},
		load:   []string{"load", "--up", size(bytesUp, inputRate, f.transport.addsUp)},
		report: map[string]string{stateRate: "packetsPerPlayerSecond", bytesDown: "bytesDownPerPlayerSecond", bytesUp: "bytesUpPerPlayerSecond"},
	}.measure(ctx, r)
	if err != nil {
		return nil, err
	}
	return measured, checkRates(measured, stateRate)
}
