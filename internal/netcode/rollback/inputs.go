package rollback

import (
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/room"
)

// slowestFrameHz is the frame rate down to which a client that makes several inputs at once is given time for them all.
const slowestFrameHz = 15

// inputQueue holds a seat's inputs until their ticks. One runs a tick, so sending faster never moves faster.
type inputQueue struct {
	queue ring.Queue[stamped]
	// newest is the tick of the last input to come, and judged was that at the last tick.
	newest, judged int
	early          int // the least since the client was last told
	hasEarly       bool

	last    room.Input // the client's newest that is due
	starved int        // ticks since one came due
	seq     int
	down    uint32 // the buttons of the last frame
	owed    uint32 // presses that no frame has shown yet
	again   uint32 // and those that were made twice
}

type stamped struct {
	tick  int
	input words
}

// restart forgets what a link that is gone had sent.
func (q *inputQueue) restart() {
	q.queue.Clear()
	q.newest, q.judged, q.hasEarly = 0, 0, false
}

// push takes an input, unless it has been had or passed.
func (q *inputQueue) push(tick int, input words, limit int, counts *netcode.Diagnostics) {
	if tick <= q.newest {
		return
	}
	if q.queue.Len() > limit {
		q.queue.Drop(1)
		counts.InputsShed++
	}
	q.newest = tick
	q.queue.Push(stamped{tick, input})
}

// take returns the input of a tick. If that is late, the newest before it stands in, and
// after a quarter of a second a neutral one. A late press shows, in the first tick that can.
func (q *inputQueue) take(tick, tickHz int, counts *netcode.Diagnostics) room.Input {
	if q.newest > q.judged {
		early := max(q.judged+1, q.newest-tickHz/slowestFrameHz) - tick
		if !q.hasEarly || early < q.early {
			q.early = early
		}
		q.judged, q.hasEarly = q.newest, true
	}
	inTime := false
	for q.starved++; q.queue.Len() > 0 && q.queue.At(0).tick <= tick; q.queue.Drop(1) {
		before := q.last.Buttons
		q.queue.At(0).input.Read(&q.last)
		pressed := q.last.Buttons &^ before
		q.owed, q.again = q.owed|pressed, q.again|q.owed&pressed
		q.starved, inTime = 0, q.queue.At(0).tick == tick
	}
	if inTime {
		counts.InputsApplied++
	} else {
		counts.InputsNeutral++
	}
	in := q.last
	if q.starved > tickHz/4 {
		in = in.Frozen()
	}
	// A button that is still down must come up before it can be pressed again.
	waiting := q.owed & q.down
	q.seq, q.down = q.seq+1, (in.Buttons|q.owed)&^waiting
	q.owed, q.again = waiting|q.again, q.again&waiting
	in.Seq, in.Buttons = q.seq, q.down
	return in
}
