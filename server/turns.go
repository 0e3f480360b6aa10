package server

import (
	"sync/atomic"
	"time"
)

const (
	// turnTime is how long a join waits for another to open a room, before it starts one of its own.
	turnTime = time.Second
	// matchPatience is in turnTimes, and leaves part of errandTime for the join itself.
	matchPatience = 3
)

// turns has racing joins wait for each other, which spares the game from starting rooms that nobody needs.
type turns struct {
	token chan struct{} // holds one during a turn
	taken atomic.Int64
}

func newTurns() *turns { return &turns{token: make(chan struct{}, 1)} }

// take waits for up to so many turnTimes, and goes out of turn sooner if one passes in which the queue did not move.
func (t *turns) take(patience int) (done func()) {
	for before := int64(-1); patience > 0 && before != t.taken.Load(); patience-- {
		before = t.taken.Load()
		select {
		case t.token <- struct{}{}:
			t.taken.Add(1)
			return func() { <-t.token }
		case <-time.After(turnTime):
		}
	}
	return func() {}
}
