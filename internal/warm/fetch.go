//go:build amd64 || arm64

package warm

// fetch is in assembly, because Go has no way to write a prefetch.
//
//go:noescape
func fetch(spans []span)
