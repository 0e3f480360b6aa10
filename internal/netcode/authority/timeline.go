package authority

import (
	"math"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/room"
)

const (
	keptStates = 128
	// delaySlide is the share of passing time by which the view's delay may change.
	delaySlide = 0.05
)

// timeline is the ticks whose states have arrived, and the moment among them
// at which other bodies are drawn.
type timeline struct {
	clock  link.Clock
	tickHz float64
	states ring.Queue[arrivedState] // in the order of their ticks

	delay    float64 // seconds
	viewTick float64
	present  float64
}

type arrivedState struct {
	tick     int
	complete bool
}

func newTimeline(tickHz int) timeline {
	t := timeline{clock: link.NewClock(tickHz), tickHz: float64(tickHz)}
	t.delay = t.wantedDelay()
	return t
}

func (t *timeline) wantedDelay() float64 {
	return max(minViewDelay.Seconds(), viewDelayTicks/t.tickHz+t.clock.Jitter().Seconds())
}

// newest is the latest tick that has arrived, or 0.
func (t *timeline) newest() int {
	if t.states.Len() == 0 {
		return 0
	}
	return t.states.Back().tick
}

// find returns the index of the newest state at or before a tick, or -1.
func (t *timeline) find(tick int) int {
	i := t.states.Len() - 1
	for i >= 0 && t.states.At(i).tick > tick {
		i--
	}
	return i
}

// add notes a state packet, and says whether it is the first of its tick.
func (t *timeline) add(now time.Duration, tick int, complete bool) bool {
	before := t.find(tick)
	if before >= 0 && t.states.At(before).tick == tick {
		return false
	}
	t.clock.Observe(now, tick)
	next := arrivedState{tick, complete}
	t.states.Push(next)
	for i := t.states.Len() - 1; i > before+1; i-- {
		*t.states.At(i), *t.states.At(i - 1) = *t.states.At(i - 1), next
	}
	if t.states.Len() > keptStates {
		t.states.Drop(1)
	}
	return true
}

// advance moves the view on to a new frame, and says whether a state lies ahead of it.
func (t *timeline) advance(now, elapsed, roundTrip time.Duration) (fed bool) {
	t.delay = link.Slide(t.delay, t.wantedDelay(), delaySlide*elapsed.Seconds())
	arrived, present := t.clock.Read(now, roundTrip)
	wanted := arrived - t.delay*t.tickHz
	// The view waits for a clock that has stepped back, so that nothing runs backward.
	t.viewTick, t.present = min(max(wanted, t.viewTick), float64(t.newest())), present
	return wanted < float64(t.newest())
}

// view names the two states around the drawn moment.
func (t *timeline) view() room.View {
	i := t.find(int(t.viewTick))
	from, to := t.states.At(max(i, 0)).tick, t.states.At(min(i+1, t.states.Len()-1)).tick
	if from == to {
		return room.View{From: from, To: to}
	}
	return room.View{From: from, To: to, Share: float32((t.viewTick - float64(from)) / float64(to-from))}
}

// draw takes a body, which fields has as it last arrived, back to the drawn moment.
func (t *timeline) draw(e *remote, fields *room.Fields) {
	i, out := e.find(int(math.Floor(t.viewTick))), field.Of(&fields.X)
	if i == e.samples.Len()-1 {
		return
	}
	from, to, share := e.samples.At(max(i, 0)), e.samples.At(i+1), 0.0
	if from != to && from.stored[field.Epoch] == to.stored[field.Epoch] {
		start := t.stillUntil(from.tick, to.tick)
		share = max(0, (t.viewTick-float64(start))/float64(to.tick-start))
	}
	for i, f := range field.Table {
		switch {
		case f.OnArrival:
		case f.Unit >= field.Exact:
			out[i] = from.stored[i]
		default:
			out.SetFloat(i, f.Unit.Blend(from.stored.Float(i), to.stored.Float(i), share))
		}
	}
	custom := field.CustomOf(&fields.X)
	for i := range custom.Used() {
		if custom.Schema.Fields[i].Blend {
			custom.Words[i] = blendWord(from.customWord(i), to.customWord(i), share)
		}
	}
}

func (s *sample) customWord(i int) uint32 {
	if s.custom == nil {
		return 0
	}
	return s.custom[i]
}

// stillUntil is the last tick between two samples at which an entity is known
// not to have changed, since a complete state left it out.
func (t *timeline) stillUntil(from, to int) int {
	if to > from+1 {
		for i := t.find(to - 1); i >= 0 && t.states.At(i).tick > from; i-- {
			if t.states.At(i).complete {
				return t.states.At(i).tick
			}
		}
	}
	return from
}
