//go:build race

package audit

// raced skips the audit, which runs on one goroutine, under the race detector.
const raced = true
