//go:build race

package roomtest_test

// brief cuts the marathons short. They run on one goroutine, so the race
// detector only slows them, and the ordinary run holds them in full.
const brief = true
