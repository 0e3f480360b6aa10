// Package allocations counts, for tests, what this module's code allocates.
//
// testing.AllocsPerRun and runtime.MemStats count the whole process, whose collector and scavenger allocate now and
// then. A mean over many runs rounds that away, but a single long run cannot.
package allocations

import (
	"runtime"
	"slices"
	"strings"
)

const (
	module = "github.com/sametick/sametick/"
	self   = module + "internal/allocations."
)

// caches are filled by the runtime at moments of its own choosing, on the stack of whoever passes.
var caches = []string{"runtime.buildTypeAssertCache", "runtime.buildInterfaceSwitchCache", "runtime.acquireSudog"}

// During returns how many objects the module's code allocates, on any goroutine, while run runs. Tiny objects
// without pointers count as one for each block that they share.
func During(run func()) int {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	before := total()
	run()
	return total() - before
}

func total() (objects int) {
	// The profile is as old as the last collection.
	runtime.GC()
	var records []runtime.MemProfileRecord
	n, whole := runtime.MemProfile(nil, true)
	for !whole {
		records = make([]runtime.MemProfileRecord, 2*n)
		n, whole = runtime.MemProfile(records, true)
	}
	for i := range n {
		if ours(records[i].Stack()) {
			objects += int(records[i].AllocObjects)
		}
	}
	return objects
}

func ours(stack []uintptr) bool {
	frames := runtime.CallersFrames(stack)
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, module) {
			return !strings.HasPrefix(frame.Function, self)
		}
		if !more || slices.Contains(caches, frame.Function) {
			return false
		}
	}
}
