// Package lobby is the directory that makes several servers act as one, so that any
// of them seats a player in the rooms and lobbies of all. Each is given it in
// server.Options.Node. A server that runs alone needs none.
package lobby

import "github.com/sametick/sametick/internal/directory"

// Directory is where nodes find each other, and who holds each room. Only [NewMemory]
// and package lobby/redis make one: a server refuses any other.
type Directory interface {
	// Close lets go of its connections. Close its servers first.
	Close() error
}

// NewMemory returns a directory for servers in one process, as in a test.
func NewMemory() Directory { return &directory.Memory{} }
