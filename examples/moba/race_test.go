//go:build race

package moba_test

// brief cuts the long matches short. They run on one goroutine, where the race detector only slows them.
const brief = true
