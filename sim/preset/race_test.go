//go:build race

package preset_test

// brevity divides the number of random worlds. They run on one goroutine, where the race detector has nothing to find.
const brevity = 10
