package authority

import (
	"math"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/preset"
)

const (
	// blendSeconds is the time in which a drawn error shrinks to about a third.
	blendSeconds = 0.1
	// snapSeconds of travel at top speed is an error too large to blend away.
	snapSeconds = 0.5
)

// prediction is the client's own body: the server's, with the inputs that the
// server has not applied replayed over it.
type prediction struct {
	movement preset.Preset // nil if the room has none
	dt       float64
	pending  ring.Queue[pendingInput]
	sent     int // the last input made
	applied  int
	settled  field.Words // what was predicted for after the last applied input

	body     *remote
	previous field.Words // before the last input
	current  field.Words
	offset   [field.Axes]float64 // from where it is to where it is drawn
}

type pendingInput struct {
	words inputWords
	view  room.View
	after field.Words
}

func (p *prediction) active() bool { return p.movement != nil && p.body != nil }

// push makes the next input, and predicts it.
func (p *prediction) push(input preset.Input, view room.View) {
	if p.previous = p.current; p.active() {
		p.movement.Step(p.current.Body(), input, p.dt)
	}
	p.sent++
	p.pending.Push(pendingInput{wordsOf(input), view, p.current})
}

// acknowledge forgets the inputs that the server has applied.
func (p *prediction) acknowledge(applied int) {
	if n := applied - p.applied; n > 0 {
		p.settled, p.applied = p.pending.At(n-1).after, applied
		p.pending.Drop(n)
	}
}

// reconcile takes the server's body as of the last applied input, and says
// whether it had been predicted wrongly, and whether the drawn body jumps.
func (p *prediction) reconcile(body *remote, server *field.Words) (corrected, snapped bool) {
	jumped := body != p.body || server[field.Epoch] != p.settled[field.Epoch]
	if p.body = body; p.movement == nil || !jumped && *server.Body() == *p.settled.Body() {
		return false, false
	}
	was := p.current
	p.settled, p.current = *server, *server
	for i := range p.pending.Len() {
		in := p.pending.At(i)
		p.movement.Step(p.current.Body(), in.words.input(), p.dt)
		in.after = p.current
	}
	var squares float64
	for i := range p.offset {
		moved := p.current.Float(i) - was.Float(i)
		p.previous.SetFloat(i, p.previous.Float(i)+moved)
		p.offset[i] -= float64(moved)
		squares += p.offset[i] * p.offset[i]
	}
	if snapped = jumped || math.Sqrt(squares) > p.movement.TopSpeed()*snapSeconds; snapped {
		p.previous, p.offset = p.current, [field.Axes]float64{}
	}
	return !jumped, snapped
}

// draw writes the body's motion and epoch, a share of the way through its last input.
func (p *prediction) draw(out *field.Words, share float64, elapsed time.Duration) {
	drawn := p.previous
	blend(&drawn, &p.current, share)
	fade(&p.offset, elapsed)
	for i := range field.Moved {
		if out[i] = drawn[i]; field.Table[i].Unit >= field.Exact {
			out[i] = p.current[i]
		}
	}
	for i, offset := range p.offset {
		out.SetFloat(i, drawn.Float(i)+float32(offset))
	}
	out[field.Epoch] = p.current[field.Epoch]
}

// fade shrinks a drawn error by the same amount at any frame rate.
func fade(offset *[field.Axes]float64, elapsed time.Duration) {
	const negligible = 1e-6
	if *offset == [field.Axes]float64{} {
		return
	}
	kept := math.Exp(-elapsed.Seconds() / blendSeconds)
	for i := range offset {
		if offset[i] *= kept; math.Abs(offset[i]) < negligible {
			offset[i] = 0
		}
	}
}
