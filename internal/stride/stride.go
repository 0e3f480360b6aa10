// Package stride lets validate see the moves that a game gives its movers. A mover is a pure
// function that knows no room, so a watcher is found by the goroutine that they share. Nothing
// flows back to the mover, and other games in the process are not heard.
package stride

import (
	"fmt"
	"math"
	"runtime"
	"strings"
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
	watchers sync.Map // a func(Stride), by goroutine
	watching atomic.Int32
)

// goroutine is the caller's number. A stack trace starts with it, as in "goroutine 7 [running]".
func goroutine() string {
	var trace [32]byte
	return strings.Fields(string(trace[:runtime.Stack(trace[:], false)]))[1]
}

// Watch calls heard with each stride that is made on the caller's goroutine, until stop is called.
func Watch(heard func(Stride)) (stop func()) {
	own := goroutine()
	watchers.Store(own, heard)
	watching.Add(1)
	return func() {
		watching.Add(-1)
		watchers.Delete(own)
	}
}

// Watched says whether anyone may hear of a stride.
func Watched() bool { return watching.Load() > 0 }

// Tell gives a stride to the watcher of the caller's goroutine, if it has one.
func Tell(s Stride) {
	if heard, found := watchers.Load(goroutine()); found {
		heard.(func(Stride))(s)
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
