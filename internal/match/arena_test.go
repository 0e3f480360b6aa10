package match_test

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/examples/arena"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/session"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/netsim"
	"github.com/sametick/sametick/internal/workload"
	"github.com/sametick/sametick/internal/workload/pellets"
	"github.com/sametick/sametick/room"
)

const (
	players = 10
	tickHz  = 30
	period  = time.Second / tickHz
	// Ticks:
	warmUp   = 5 * tickHz
	measured = 60 * tickHz
)

// host owns a match of the arena, whose seats are numbers.
type host struct {
	*match.Match[int]
	now       time.Duration
	receivers []transport.Receiver
}

func newHost(t testing.TB, game room.Game) *host {
	h := &host{}
	var err error
	if h.Match, err = match.New[int](h, game, room.Header{Seed: 1}, 0); err != nil {
		t.Fatal(err)
	}
	return h
}

func (h *host) Now() time.Duration                          { return h.now }
func (*host) Left(int, string, string, netcode.Diagnostics) {}
func (*host) Released(int, *seats.Refusal)                  {}

func (h *host) seat(conn transport.Conn, lossy bool) {
	h.receivers = append(h.receivers, h.Open(len(h.receivers), room.Join{}, conn, match.Link{Fresh: true, Lossy: lossy}))
}

type arrival struct {
	seat   int
	packet []byte
}

// tick is all that a server does for a room in one, and returns how many events the game emitted.
func (h *host) tick(arrivals []arrival) (events int) {
	h.now += period
	for _, a := range arrivals {
		h.receivers[a.seat].Receive(a.packet)
	}
	h.Begin(h.now)
	h.Step()
	return len(h.Finish(h.now).Events)
}

// pipe is one direction of a connection. Without a path it only counts.
type pipe struct {
	path           *netsim.Path
	now            *time.Duration
	latency        time.Duration
	packets, bytes int
	closed         bool
}

func (p *pipe) Close() { p.closed = true }

func (p *pipe) Send(packet []byte) {
	if p.packets, p.bytes = p.packets+1, p.bytes+len(packet); p.path != nil {
		p.path.Send(*p.now, packet, netsim.Conditions{Latency: p.latency})
	}
}

// bout is some of the workload's bots in a game, and all that they sent.
type bout struct {
	newGame  func() room.Game
	host     *host
	lossy    bool
	now      time.Duration
	random   *rand.Rand
	bots     []*bot
	recorded [][]arrival // by tick
}

type bot struct {
	core     *session.Session
	session  *client.Session
	play     client.Bot
	up, down *pipe
	clock    func() time.Duration
}

func (b *bot) Start(seats.Request, session.Setup) (*session.Session, func() time.Duration) {
	return b.core, b.clock
}

func newBout(t testing.TB, roundTrip time.Duration, lossy bool) *bout {
	return newBoutOf(t, func() room.Game { return arena.New() }, players, roundTrip, lossy)
}

func newBoutOf(t testing.TB, newGame func() room.Game, players int, roundTrip time.Duration, lossy bool) *bout {
	b := &bout{newGame: newGame, host: newHost(t, newGame()), lossy: lossy, random: rand.New(rand.NewPCG(1, 0))}
	for range players {
		newPipe := func() *pipe { return &pipe{path: netsim.NewPath(0), now: &b.now, latency: roundTrip / 2} }
		p := &bot{core: session.New(0, seats.Request{}, session.Setup{}, 0), play: workload.NewBot(), up: newPipe(), down: newPipe(), clock: func() time.Duration { return b.now }}
		b.host.seat(p.down, lossy)
		p.core.Opened(0, seats.Grant{}, p.up, lossy)
		b.bots = append(b.bots, p)
	}
	b.run(tickHz / 2)
	for _, p := range b.bots {
		var err error
		if p.session, err = client.Connect(session.WithDriver(context.Background(), p), client.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	b.run(warmUp - tickHz/2)
	return b
}

// run plays some ticks. Each bot draws twice in one, at a phase of its own.
func (b *bout) run(ticks int) {
	for range ticks {
		for step := range 2 * players {
			b.now = b.host.now + time.Duration(step)*period/(2*players)
			for _, p := range b.bots {
				p.down.path.Deliver(b.now, func(packet []byte) { p.core.Deliver(b.now, p.up, packet) })
			}
			for i := step % players; i < len(b.bots); i += players {
				if p := b.bots[i]; p.session != nil {
					p.play(p.session, b.random.Float64)
					p.session.Frame()
				}
			}
		}
		b.now = b.host.now + period
		var arrivals []arrival
		for seat, p := range b.bots {
			p.up.path.Deliver(b.now, func(packet []byte) { arrivals = append(arrivals, arrival{seat, slices.Clone(packet)}) })
		}
		b.recorded = append(b.recorded, arrivals)
		b.host.tick(arrivals)
	}
}

// rerun returns a fresh host that has been given the first of a bout's ticks.
func (b *bout) rerun(t testing.TB, ticks int) *host {
	h := newHost(t, b.newGame())
	for range b.bots {
		h.seat(&pipe{}, b.lossy)
	}
	for _, arrivals := range b.recorded[:ticks] {
		h.tick(arrivals)
	}
	return h
}

// replay returns the events of some ticks. They are the game's allocations, since it boxes each into an interface.
func (h *host) replay(ticks [][]arrival) (events int) {
	for _, arrivals := range ticks {
		events += h.tick(arrivals)
	}
	return events
}

// BenchmarkSteadyTick is the server's side of one tick of the arena, with ten players and no sockets.
func BenchmarkSteadyTick(b *testing.B) { newBout(b, 0, true).benchmark(b, measured) }

// BenchmarkBigRoomTick is the same for 200 players among pellets.
func BenchmarkBigRoomTick(b *testing.B) {
	newBoutOf(b, func() room.Game { return pellets.New(1) }, pellets.Players, 0, true).benchmark(b, warmUp)
}

// benchmark records some ticks, and replays them over and over.
func (bt *bout) benchmark(b *testing.B, ticks int) {
	bt.run(ticks)
	allocations := 0
	b.ResetTimer()
	for left := b.N; left > 0; left -= ticks {
		b.StopTimer()
		h := bt.rerun(b, warmUp)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		b.StartTimer()
		events := h.replay(bt.recorded[warmUp:][:min(left, ticks)])
		b.StopTimer()
		runtime.ReadMemStats(&after)
		allocations += int(after.Mallocs-before.Mallocs) - events
	}
	b.ReportMetric(float64(allocations)/float64(b.N), "engine-allocs/tick")
}
