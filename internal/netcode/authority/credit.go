package authority

import (
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/room"
)

// inputQueue holds a seat's inputs until it has the credit to run them. A seat
// earns one input a tick and banks a quarter of a second, so sending faster never
// moves faster.
type inputQueue struct {
	tickHz int
	counts *netcode.Diagnostics
	queue  ring.Queue[room.Input]
	// received is the last input in sequence, and words are its bits, from which the next is a delta.
	received int
	words    netcode.InputWords
	last     room.Input // the last one run
	started  bool       // this link has sent an input

	credit  int
	starved int // ticks since the last real input
	// owed counts the neutral inputs that ran in place of real ones. If those
	// turn up after all, within owedFor ticks, as many are shed.
	owed, owedFor int
	// standing counts the ticks in a row that ended with more than the bank queued,
	// and shortest is the least that was queued in them.
	standing, shortest int
}

func (q *inputQueue) bank() int { return q.tickHz / 4 }

// patience is the ticks of silence before neutral inputs run. A seat's first input
// is a few round trips away, and its client predicts from a state that has seen none.
func (q *inputQueue) patience() int {
	const firstSeconds = 3
	if q.counts.InputsApplied == 0 {
		return firstSeconds * q.tickHz
	}
	return q.bank()
}

// excuse starts the wait for the first input anew, for a client that cannot begin yet.
func (q *inputQueue) excuse() {
	if q.counts.InputsApplied == 0 && q.starved <= q.patience() {
		q.starved = 0
	}
}

// applied is the input up to which all have been run or shed.
func (q *inputQueue) applied() int {
	if q.queue.Len() > 0 {
		return q.queue.At(0).Seq - 1
	}
	return q.received
}

// slack is how many ticks early the client's inputs come. It is negative when they are late.
func (q *inputQueue) slack() int {
	if !q.started {
		return 0
	}
	return q.queue.Len() - q.credit
}

// restart forgets what a link that is gone had sent.
func (q *inputQueue) restart() {
	q.queue.Clear()
	q.words, q.started = netcode.InputWords{}, false
}

// push takes the next input in sequence.
func (q *inputQueue) push(words netcode.InputWords, view room.View) {
	if !q.started { // time before the first input is not lateness
		q.started, q.credit, q.owed = true, 0, 0
	}
	if q.queue.Len() == maxUnapplied {
		q.shed(1)
	}
	q.received, q.words = q.received+1, words
	q.queue.Push(room.Input{Seq: q.received, View: view})
	words.Read(q.queue.Back())
}

// take appends the inputs that run in this tick.
func (q *inputQueue) take(inputs []room.Input) []room.Input {
	q.credit = min(q.credit+1, q.bank()+1)
	if q.queue.Len() == 0 {
		if q.starved++; q.starved > q.patience() {
			q.credit--
			q.counts.InputsNeutral++
			q.owed, q.owedFor = q.owed+1, q.tickHz
			q.last.Buttons = 0
			inputs = append(inputs, room.Input{Seq: q.last.Seq, Yaw: q.last.Yaw, Pitch: q.last.Pitch})
		}
		return inputs
	}
	q.starved = 0
	q.shedBacklog()
	for ; q.credit > 0 && q.queue.Len() > 0; q.credit-- {
		q.last = *q.queue.At(0)
		q.queue.Drop(1)
		q.counts.InputsApplied++
		inputs = append(inputs, q.last)
	}
	return inputs
}

// shedBacklog drops what neutral inputs stood in for, and a queue that has stayed
// longer than the bank for half a second.
func (q *inputQueue) shedBacklog() {
	if q.owedFor--; q.owedFor < 0 {
		q.owed = 0
	}
	late := min(q.owed, max(0, q.queue.Len()-q.credit))
	q.owed -= late
	q.shed(late)

	waiting := q.queue.Len() - q.credit
	if waiting <= q.bank() {
		q.standing = 0
		return
	}
	if q.standing++; q.standing == 1 || waiting < q.shortest {
		q.shortest = waiting
	}
	if q.standing >= q.tickHz/2 {
		q.shed(q.shortest)
		q.standing = 0
	}
}

// shed drops n inputs, the oldest first: those that change no button, then those
// that only release one, and presses last.
func (q *inputQueue) shed(n int) {
	const unchanged, released, pressed = 0, 1, 2
	for worst := unchanged; n > 0 && worst <= pressed; worst++ {
		before := q.last.Buttons
		for i := 0; n > 0 && i < q.queue.Len(); {
			buttons, cost := q.queue.At(i).Buttons, unchanged
			if buttons&^before != 0 {
				cost = pressed
			} else if buttons != before {
				cost = released
			}
			if cost <= worst {
				q.queue.Remove(i)
				q.counts.InputsShed++
				n--
			} else {
				before = buttons
				i++
			}
		}
	}
}
