// Package stride lets validate see the moves that a game gives its movers. A mover is a pure
// function that knows no room, so watchers hear of the whole process. Nothing flows back to it.
package stride

import (
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// least is the shortest move that is noted. sdk/sim/kcc/stride.ts has the same.
const least = 100

// Stride is one frame's move that is too long for the world that it is made in.
type Stride struct {
	// Field is the input's, such as "moveX".
	Field string
	Move  float64
	// Source is the call's file:line.
	Source string
}

var (
	watchers sync.Map // by the address of a func(Stride)
	watching atomic.Int32
)

// Watch calls heard with each stride, on the mover's goroutine, until stop is called.
func Watch(heard func(Stride)) (stop func()) {
	watchers.Store(&heard, nil)
	watching.Add(1)
	return func() {
		watching.Add(-1)
		watchers.Delete(&heard)
	}
}

// Watched says whether anyone would hear of a stride.
func Watched() bool { return watching.Load() > 0 }

// Tell gives a stride to the watchers.
func Tell(s Stride) {
	for heard := range watchers.Range {
		(*heard.(*func(Stride)))(s)
	}
}

// Check is for a mover's step to call. A move is too long if it crosses the world's span in under
// 100 frames, or is over 20 times the speed of a jump.
func Check(field string, move, span, impulse float64) {
	if size := math.Abs(move); size >= least && (size*100 > span || size > 20*impulse) && Watched() {
		_, file, line, _ := runtime.Caller(2)
		Tell(Stride{field, move, fmt.Sprintf("%s:%d", file, line)})
	}
}
