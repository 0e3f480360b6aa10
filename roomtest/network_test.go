package roomtest_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/roomtest"
)

func TestEventsAndCommandsArriveOnceAndInOrderWhenAQuarterOfThePacketsGoWrong(t *testing.T) {
	for _, transport := range []client.Transport{client.UDP, client.WebSocket} {
		p := start(t, field(), roomtest.Options{Seed: 24, Network: terrible()})
		c := p.joinOver(transport)
		heard, emitted, sent := hearCounts(c), p.countEvents(), 0
		p.countCommands(&sent, time.Minute, c)
		p.step = nil
		p.Run(5 * second)
		wantCounts(t, "events", *heard, *emitted)
		wantCounts(t, "commands", p.commands[c.ID()], sent)
	}
}

func TestABusyReliableLaneDoesNotHoldStateUp(t *testing.T) {
	p := start(t, field(), roomtest.Options{Network: steady(100 * ms)})
	c, heard := p.Join("ann"), 0
	c.On("bulk", func(client.Event) { heard++ })
	p.do(spawnCrates(5))
	p.step = stampCrates
	for range 10 {
		p.do(func(ctx *room.Ctx) { ctx.Emit("bulk", strings.Repeat("x", 60_000)) })
	}
	p.watch(c, 3*second, func() {
		if age := p.stalest(c); age > 3 {
			t.Fatalf("at %v a crate is %d ticks old", p.Now(), age)
		}
	})
	if heard == 0 || heard == 10 {
		t.Fatalf("%d of 10 events came: the lane was not busy throughout", heard)
	}
}

// flood is a room with far more changes than any link has room for.
func flood(t *testing.T, network roomtest.Network) (*play, *roomtest.Client) {
	p := start(t, field(), roomtest.Options{Seed: 25, Network: network, FrameHz: 30})
	c := p.Join("ann")
	p.do(spawnCrates(500))
	p.step = stampCrates
	return p, c
}

// carry returns the bytes a second that reach a client, and the mean of its round trips.
func (p *play) carry(c *roomtest.Client, d time.Duration) (rate float64, roundTrip time.Duration) {
	before, frames := c.Telemetry().BytesDown, time.Duration(0)
	p.watch(c, d, func() { roundTrip, frames = roundTrip+c.Telemetry().RoundTrip, frames+1 })
	return float64(c.Telemetry().BytesDown-before) / d.Seconds(), roundTrip / frames
}

func TestTheServerSendsLessBehindABottleneckAndRecovers(t *testing.T) {
	for _, bandwidth := range settings(10_000, 30_000) {
		p, c := flood(t, steady(100*ms))
		p.Run(3 * second)
		free, _ := p.carry(c, second)
		c.Network.Bandwidth = bandwidth
		p.Run(8 * second)
		rate, trip := p.carry(c, 15*second)
		c.Network.Bandwidth = 0
		p.Run(8 * second)
		again, _ := p.carry(c, second)
		t.Logf("%.0f B/s; behind %d B/s, %.0f at a round trip of %v; then %.0f", free, bandwidth, rate, trip, again)
		// Left alone, the bottleneck's queue would add a second.
		if rate < 0.6*float64(bandwidth) || trip > 300*ms || again < 0.9*free || c.Telemetry().Reconnects != 0 {
			t.Error("it must use most of the bottleneck, keep its queue short, and then take the whole path again")
		}
	}
}

func TestTheServerSendsNoLessForRandomLossOrALongerPath(t *testing.T) {
	p, c := flood(t, steady(100*ms))
	p.Run(3 * second)
	free, _ := p.carry(c, second)
	c.Network.Loss, c.Network.Jitter = 20, 30*ms
	if rate, _ := p.carry(c, 5*second); rate < 0.75*free {
		t.Errorf("with a fifth lost, %.0f B/s arrive of %.0f", rate, free)
	}
	for _, latency := range settings(150*ms, 50*ms, 150*ms, 50*ms, 150*ms, 250*ms) {
		c.Network = roomtest.Network{Latency: latency, Jitter: 40 * ms}
		p.Run(6 * second)
		if rate, _ := p.carry(c, 2*second); rate < 0.9*free {
			t.Errorf("at %v, after a change of path, %.0f B/s arrive of %.0f", p.Now(), rate, free)
		}
	}
}

func TestALosslessPipeRepeatsNothingUntilItLosesAPacket(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 26, Network: steady(150 * ms)})
	udp, ws := p.joinOver(client.UDP), p.joinOver(client.WebSocket)
	ws = ws.Reload() // which keeps the transport
	udp.Bot, ws.Bot = fidget, fidget
	// share is the bytes that the lossless pipe sends up for each of the other's.
	share := func(d time.Duration) float64 {
		a, b := ws.Telemetry().BytesUp, udp.Telemetry().BytesUp
		p.Run(d)
		return float64(ws.Telemetry().BytesUp-a) / float64(udp.Telemetry().BytesUp-b)
	}
	p.Run(second)
	p.inputs[ws.ID()] = nil
	// Five or six inputs are on their way at a time.
	if got := share(5 * second); got > 0.3 {
		t.Errorf("without loss, it sends %.2f of the bytes", got)
	}
	p.wantEveryInput(ws, 145)

	udp.Network.Loss, ws.Network.Loss = 5, 5
	p.Run(5 * second)
	corrections := ws.Telemetry().Corrections
	if got := share(20 * second); got < 0.8 || ws.Telemetry().Corrections != corrections {
		t.Errorf("under loss, it sends %.2f of the bytes, with %d corrections", got, ws.Telemetry().Corrections-corrections)
	}

	udp.Network.Loss, ws.Network.Loss = 0, 0
	p.Run(12 * second)
	if got := share(5 * second); got > 0.3 {
		t.Errorf("once the loss has passed, it sends %.2f of the bytes", got)
	}
}

func TestTelemetryMeasuresTheNetwork(t *testing.T) {
	p := start(t, field(), roomtest.Options{Seed: 27, Network: roomtest.Network{Latency: 75 * ms, Jitter: 20 * ms, Loss: 10}})
	c := p.Join("ann")
	p.Run(30 * second)
	// The round trip has the mean jitter twice, and up to a tick of waiting.
	if got := c.Telemetry(); got.RoundTrip < 165*ms || got.RoundTrip > 205*ms || (got.Jitter-20*ms).Abs() > 3*ms || !near(got.Loss, 0.1, 0.05) {
		t.Fatalf("got %+v", got)
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	outcome := func(seed uint64) []any {
		p := start(t, field(), roomtest.Options{Seed: seed, Network: terrible()})
		c := p.JoinBots(3, func() client.Bot { return wander })[0]
		p.Run(5 * second)
		return []any{c.Telemetry(), c.Entities(), p.Room().Entities()}
	}
	if !reflect.DeepEqual(outcome(1), outcome(1)) || reflect.DeepEqual(outcome(1), outcome(2)) {
		t.Fatal("a match must follow from its seed")
	}
}
