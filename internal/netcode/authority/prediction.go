package authority

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/field"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/suggest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/sim/collide"
	"github.com/sametick/sametick/sim/preset"
)

const (
	// bodyMask is the fields that a preset writes.
	bodyMask = 1<<field.Moved - 1
)

// Step is a game's own movement, as its OnInput runs it.
type Step = func(body *room.Fields, input room.Input, dt float64, world *collide.World)

// prediction is the client's own body: the server's, with the inputs that the
// server has not applied replayed over it. The game's step only ever runs in a frame.
type prediction struct {
	off        bool
	movement   preset.Preset // nil if the room has none
	step       Step          // nil if the game has none
	world      *collide.World
	otherWorld bool // that is not the room's
	// What the step writes: fields of the table, and added ones.
	stepMask, customMask uint32
	dt                   float64
	topSpeed             float64 // the fastest that the step has moved the body

	stance  stance
	blank   room.Input
	pending ring.Queue[pendingInput]
	sent    int // the last input made
	applied int
	settled room.Fields // as of the last applied input

	body *remote
	// Since the last frame: the inputs must be replayed; the body was predicted
	// wrongly; it is another body, or in another epoch.
	stale, wrong, jumped bool

	previous room.Fields // before the last input
	current  room.Fields
	offset   [field.Axes]float64 // from where it is to where it is drawn
}

type pendingInput struct {
	words netcode.InputWords
	after room.Fields
}

// choose sets the game's own step, and the names of the fields that it writes: all, if there are none.
func (p *prediction) choose(step Step, fields []string, schema *field.Schema) error {
	var names []string
	for _, f := range field.Table[:field.Moved] {
		names = append(names, f.Name)
	}
	if names = append(names, schema.Names()...); len(fields) == 0 {
		fields = names
	}
	p.step, p.stepMask, p.customMask, p.stale = step, 0, 0, true
	for _, name := range fields {
		switch i := slices.Index(names, name); {
		case i < 0:
			return fmt.Errorf("the prediction names the unknown field %q; %s", name, suggest.Hint(name, names))
		case i < field.Moved:
			p.stepMask |= 1 << i
		default:
			p.customMask |= 1 << (i - field.Moved)
		}
	}
	return nil
}

func (p *prediction) possible() bool {
	if p.otherWorld { // which a step is handed, and may read
		return !p.off && p.step == nil && p.movement != nil && !p.movement.UsesWorld()
	}
	return !p.off && (p.movement != nil || p.step != nil)
}

func (p *prediction) active() bool { return p.body != nil && p.possible() }

// mask is the fields of the table that are predicted.
func (p *prediction) mask() uint32 {
	if p.movement != nil {
		return bodyMask
	}
	return p.stepMask
}

// differs says whether two bodies differ in what is predicted.
func (p *prediction) differs(a, b *room.Fields) bool {
	return differing(field.Of(&a.X)[:], field.Of(&b.X)[:])&p.mask() != 0 ||
		differing(field.CustomOf(&a.X).Used(), field.CustomOf(&b.X).Words[:])&p.customMask != 0
}

// simulate moves the current body by an input, as the room will.
func (p *prediction) simulate(seq int, words *netcode.InputWords) {
	input, body := p.blank, &p.current
	words.Read(&input)
	if input.Seq, input.Count = seq, seq+p.stance.countOffset; p.stance.frozen {
		input = input.Frozen()
	}
	from := body.Position()
	if p.movement != nil {
		p.movement.Step(field.Of(&body.X).Body(), input.Controls(), p.dt)
	}
	if p.step == nil {
		return
	}
	before := *body
	p.step(body, input, p.dt, p.world)
	after := *body
	*body = before
	// The room undoes a write that is not finite, and so does this.
	keep := func(to, from []uint32, mask uint32, isFloat func(int) bool) {
		for i := range to {
			if mask>>i&1 == 1 && (!isFloat(i) || math.Abs(float64(math.Float32frombits(from[i]))) <= field.MaxMagnitude) {
				to[i] = from[i]
			}
		}
	}
	custom := field.CustomOf(&body.X)
	keep(field.Of(&body.X)[:], field.Of(&after.X)[:], p.mask(), func(i int) bool { return field.Table[i].Unit != field.Bits })
	keep(custom.Used(), field.CustomOf(&after.X).Words[:], p.customMask, func(i int) bool { return !custom.Schema.Fields[i].Int })
	p.topSpeed = max(p.topSpeed, body.Position().Sub(from).Length()/p.dt)
}

// push makes the next input, and predicts it.
func (p *prediction) push(words netcode.InputWords) {
	p.sent++
	if p.previous = p.current; p.active() {
		p.simulate(p.sent, &words)
	}
	p.pending.Push(pendingInput{words, p.current})
}

// acknowledge forgets the inputs that the server has applied.
func (p *prediction) acknowledge(applied int) {
	if n := applied - p.applied; n > 0 {
		p.settled, p.applied = p.pending.At(n-1).after, applied
		p.pending.Drop(n)
	}
}

func (p *prediction) setStance(s stance) {
	p.stale = p.stale || s != p.stance
	p.stance = s
}

// compare takes the server's body as of the last applied input.
func (p *prediction) compare(body *remote, server *room.Fields) {
	p.jumped = p.jumped || body != p.body || server.Epoch != p.settled.Epoch
	p.wrong = p.wrong || !p.stale && p.differs(server, &p.settled)
	// A step may read what it does not write, such as the hit points.
	p.stale = p.stale || p.jumped || *server != p.settled
	p.body, p.settled = body, *server
}

// replay runs the pending inputs over the server's body, if that has brought
// news. It says whether that corrected the prediction, and whether the drawn body jumps.
func (p *prediction) replay() (corrected, snapped bool) {
	stale, wrong, jumped := p.stale, p.wrong, p.jumped
	// While nothing is predicted, current falls behind, and is nothing to blend from.
	if p.stale, p.wrong, p.jumped = false, false, !p.active(); !stale || !p.active() {
		return false, false
	}
	was := p.current
	p.current = p.settled
	for i := range p.pending.Len() {
		in := p.pending.At(i)
		p.simulate(p.applied+1+i, &in.words)
		in.after = p.current
	}
	var squares float64
	for i := range p.offset {
		previous, moved := field.Of(&p.previous.X), field.Of(&p.current.X).Float(i)-field.Of(&was.X).Float(i)
		previous.SetFloat(i, previous.Float(i)+moved)
		p.offset[i] -= float64(moved)
		squares += p.offset[i] * p.offset[i]
	}
	topSpeed := p.topSpeed
	if p.movement != nil {
		topSpeed = max(topSpeed, p.movement.TopSpeed())
	}
	if snapped = jumped || math.Sqrt(squares) > topSpeed*netcode.SnapSeconds; snapped {
		p.previous, p.offset = p.current, [field.Axes]float64{}
	}
	return !jumped && (wrong || p.differs(&was, &p.current)), snapped
}

// draw writes what is predicted of the body, and its epoch, a share of the way through its last input.
func (p *prediction) draw(out *room.Fields, share float64, elapsed time.Duration) {
	words, previous, current := field.Of(&out.X), field.Of(&p.previous.X), field.Of(&p.current.X)
	netcode.Fade(&p.offset, elapsed)
	for i := range field.Moved {
		switch unit := field.Table[i].Unit; {
		case p.mask()>>i&1 == 0:
		case unit >= field.Exact:
			words[i] = current[i]
		case i < field.Axes:
			words.SetFloat(i, unit.Blend(previous.Float(i), current.Float(i), share)+float32(p.offset[i]))
		default:
			words.SetFloat(i, unit.Blend(previous.Float(i), current.Float(i), share))
		}
	}
	out.Epoch = p.current.Epoch
	custom, from, to := field.CustomOf(&out.X), field.CustomOf(&p.previous.X), field.CustomOf(&p.current.X)
	for i := range custom.Used() {
		if p.customMask>>i&1 == 0 {
			continue
		}
		if custom.Words[i] = to.Words[i]; custom.Schema.Fields[i].Blend {
			custom.Words[i] = blendWord(from.Words[i], to.Words[i], share)
		}
	}
}

func blendWord(from, to uint32, share float64) uint32 {
	return math.Float32bits(field.Length.Blend(math.Float32frombits(from), math.Float32frombits(to), share))
}
