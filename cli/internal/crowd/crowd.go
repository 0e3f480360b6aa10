// Package crowd plays the many clients of `load`, and reports what they measured.
package crowd

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/client"
)

const (
	// ScreenHz is the rate of a usual screen.
	ScreenHz = 60
	// joiners bounds the joins under way, as a crowd that arrives over a few seconds would.
	joiners    = 16
	maxDrivers = 4
	// framePhases is how many moments of a frame a driver spreads its players over.
	framePhases = 8
)

// FramePeriod is a usual screen's, or shorter if it takes that to give each input a frame of its own.
func FramePeriod(session *client.Session) time.Duration {
	return time.Second / time.Duration(max(ScreenHz, 2*session.TickHz()))
}

// Crowd is the players of a load. A few drivers run all their frames, since a
// timer and a goroutine for each would cost more than the frames do.
type Crowd struct {
	newBot  func() client.Bot
	blame   func(cause any)
	drivers []driver
	stop    chan struct{}
	running sync.WaitGroup
}

type driver struct {
	started sync.Once
	mu      sync.Mutex // held while any of its sessions is in use
	phases  [framePhases][]*player

	// A join takes only this lock, since a driver that is behind hardly lets go of the other.
	arriving sync.Mutex
	arrivals []*player
}

type player struct {
	session *client.Session
	newBot  func() client.Bot
	bot     client.Bot // nil before the first frame
}

// frame survives a panic of the bot's, or of a listener that it added. The player then keeps their seat, and stands still.
func (p *player) frame(blame func(cause any)) {
	defer func() {
		if cause := recover(); cause != nil {
			p.bot, p.session.Input = func(*client.Session, func() float64) {}, client.Input{}
			blame(cause)
		}
	}()
	if p.bot == nil {
		p.bot = p.newBot()
	}
	p.bot(p.session, rand.Float64)
	p.session.Frame()
}

// New has no players yet. Each will get a bot of its own.
func New(newBot func() client.Bot, log *slog.Logger) *Crowd {
	var once sync.Once
	blame := func(cause any) {
		once.Do(func() {
			log.Error("the game's Bot panicked; each that does stands still", "error", cause, "stack", string(debug.Stack()))
		})
	}
	return &Crowd{newBot: newBot, blame: blame, drivers: make([]driver, min(runtime.GOMAXPROCS(0), maxDrivers)), stop: make(chan struct{})}
}

// Join returns once all are playing, or with the cause of the first who could not.
func (c *Crowd) Join(ctx context.Context, options client.Options, players int, joined func()) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var asked atomic.Int64
	var joining sync.WaitGroup
	for range joiners {
		joining.Go(func() {
			options := options
			for n := int(asked.Add(1)); n <= players && ctx.Err() == nil; n = int(asked.Add(1)) {
				options.Name = fmt.Sprintf("Load %d", n)
				session, err := client.Connect(ctx, options)
				if err != nil {
					fail(fmt.Errorf("player %d of %d could not join: %w", n, players, err))
					return
				}
				c.add(&c.drivers[n%len(c.drivers)], session)
				joined()
			}
		})
	}
	joining.Wait()
	return context.Cause(ctx)
}

func (c *Crowd) add(d *driver, session *client.Session) {
	period := FramePeriod(session)
	d.started.Do(func() { c.running.Go(func() { d.drive(period, c.stop, c.blame) }) })
	d.arriving.Lock()
	defer d.arriving.Unlock()
	d.arrivals = append(d.arrivals, &player{session: session, newBot: c.newBot})
}

// lock takes the driver's sessions, and gives each new one a phase.
func (d *driver) lock() {
	d.mu.Lock()
	d.arriving.Lock()
	defer d.arriving.Unlock()
	for _, p := range d.arrivals {
		phase := &d.phases[rand.N(framePhases)]
		*phase = append(*phase, p)
	}
	d.arrivals = nil
}

// drive runs each phase once a period. After a late wake-up it runs every phase
// that has come due, but none twice.
func (d *driver) drive(period time.Duration, stop <-chan struct{}, blame func(cause any)) {
	step := period / framePhases
	ticker := time.NewTicker(step)
	defer ticker.Stop()
	for began, done := time.Now(), 0; ; {
		select {
		case <-stop:
			return
		case <-ticker.C:
		}
		due := int(time.Since(began) / step)
		d.lock()
		for done = max(done, due-framePhases); done < due; done++ {
			for _, p := range d.phases[done%framePhases] {
				p.frame(blame)
			}
		}
		d.mu.Unlock()
	}
}

// each visits every session, while no frame of it runs.
func (c *Crowd) each(visit func(*client.Session)) {
	for i := range c.drivers {
		d := &c.drivers[i]
		d.lock()
		for _, phase := range d.phases {
			for _, p := range phase {
				visit(p.session)
			}
		}
		d.mu.Unlock()
	}
}

// Leave stops the frames and gives every seat up, all at once, since each waits for the server.
func (c *Crowd) Leave() {
	close(c.stop)
	c.running.Wait()
	c.each(func(session *client.Session) { c.running.Go(session.Leave) })
	c.running.Wait()
}
