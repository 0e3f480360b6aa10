// Package conformance holds the vectors that every implementation of the
// simulation must reproduce, and the tests that hold Go and the SDK to them.
// README.md gives the format.
package conformance
