package rollback

import (
	"github.com/sametick/sametick/internal/frames"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/wire"
)

const (
	// tickBits tell ticks apart through the longest outage that a seat survives.
	tickBits = 20
	// A packet from a client has at most so many inputs, and asks about so many frames.
	maxInputs  = 64
	maxMissing = 256
)

// What a frame's flags may hold.
const (
	// startsRun says that the frame stands alone, and so can follow a snapshot.
	startsRun = 1 << iota
	// halts says that a script ran out of budget in it. It must not be stepped: a snapshot follows.
	halts
)

// sealed is a frame as it travels.
type sealed struct {
	tick, flags int
	bytes       []byte
}

func (s *sealed) write(w *wire.Writer) {
	w.Uint(s.flags)
	w.Uint(len(s.bytes))
	for _, b := range s.bytes {
		w.Low(int(b), 8)
	}
}

func readSealed(r *wire.Reader, tick int) sealed {
	return sealed{tick: tick, flags: r.Uint(), bytes: []byte(r.Text(frames.MaxBytes))}
}

// down is a sync payload from the host.
type down struct {
	tick int // the host's newest
	// early is by how many ticks the client's newest inputs were in time. It is below 0 for late ones.
	early    int
	hasEarly bool
	frames   []sealed // the newest first
}

func (d *down) write(w *wire.Writer) {
	if w.Low(d.tick, tickBits); w.Bool(d.hasEarly) {
		w.Uint(max(2*d.early, -2*d.early-1))
	}
	next := d.tick
	for i := range d.frames {
		w.Bool(true)
		w.Uint(next - d.frames[i].tick)
		d.frames[i].write(w)
		next = d.frames[i].tick - 1
	}
	w.Bool(false)
}

func (d *down) read(payload []byte, near int) bool {
	r := wire.NewReader(payload)
	d.tick, d.frames = wire.Expand(r.Low(tickBits), tickBits, near), d.frames[:0]
	if d.hasEarly = r.Bool(); d.hasEarly {
		zigzag := r.Uint()
		d.early = zigzag>>1 ^ -(zigzag & 1)
	}
	for next := d.tick; r.Bool(); {
		frame := readSealed(&r, next-r.Uint())
		d.frames, next = append(d.frames, frame), frame.tick-1
	}
	return r.Done()
}

// up is a sync payload from a client.
type up struct {
	// The client has every frame up to received, and has heard the events up to told.
	received, told int
	// missing has an item for each tick after received.
	missing []bool
	// inputs are for the ticks from first on.
	first  int
	inputs []words
}

func (u *up) write(w *wire.Writer, axes int) {
	w.Low(u.received, tickBits)
	w.Uint(u.received - u.told)
	w.Uint(len(u.missing))
	for _, missing := range u.missing {
		w.Bool(missing)
	}
	if w.Uint(len(u.inputs)); len(u.inputs) > 0 {
		w.Low(u.first, tickBits)
	}
	var before words
	for i := range u.inputs {
		netcode.WriteInput(w, &u.inputs[i], &before, axes)
		before = u.inputs[i]
	}
}

func (u *up) read(payload []byte, near, axes int) bool {
	r := wire.NewReader(payload)
	u.received = wire.Expand(r.Low(tickBits), tickBits, near)
	u.told, u.missing, u.inputs = u.received-r.Uint(), u.missing[:0], u.inputs[:0]
	asked := r.Uint()
	for range min(asked, maxMissing) {
		u.missing = append(u.missing, r.Bool())
	}
	count := r.Uint()
	if count > 0 {
		u.first = wire.Expand(r.Low(tickBits), tickBits, near)
	}
	var input words
	for range min(count, maxInputs) {
		for i, difference := range netcode.ReadInput(&r, axes) {
			input[i] += difference
		}
		u.inputs = append(u.inputs, input)
	}
	return r.Done() && asked <= maxMissing && count <= maxInputs
}
