package directory

import (
	"context"
	"errors"
	"time"
)

// Lease is how long a node counts as alive after it has renewed, and a placed room as on its way.
const Lease = 3 * time.Second

// ErrLapsed is the answer to a node whose own lease has run out, or was lost with the directory's memory.
var ErrLapsed = errors.New("the directory does not know this node")

// Node is a server, as the others see it.
type Node struct {
	// ID is new at each start. URL is where players and nodes reach it.
	ID, URL string
	// Key seals what other nodes send it. Whoever can read it can act as a node.
	Key []byte
	// Offers are the kinds and games that it serves.
	Offers []string
	Load
}

// Load is what a new room is placed by.
type Load struct {
	// Rooms counts lobbies too.
	Rooms int
	// Open says that the node takes more. Hung says that it should be given one only if no other takes it.
	Open, Hung bool
}

// Renewal is a node's news since its last.
type Renewal struct {
	Node Node
	// Serial is one more than the last renewal's. With Whole it may be anything, and Held replaces all the node's names.
	Serial int64
	Whole  bool
	// Held are names that it takes, unless another node has them. Freed are those that it gives up.
	Held, Freed []string
	// Arrived are the placements that Rooms now counts, or that came to nothing.
	Arrived []string
}

// Shared is what nodes know together: which of them are alive, and which holds each
// name, such as a room's code. A name lasts no longer than its node's lease. Each method is atomic.
//
// Nothing in it is lost for good, since each node can tell it everything again.
// [Memory] is one, and package lobby/redis has another.
type Shared interface {
	// Renew extends a lease, and returns all the living nodes. Unless it is whole, it gives
	// [ErrLapsed] if the renewal before it is not the last that the directory knows.
	Renew(ctx context.Context, renewal Renewal) ([]Node, error)
	// Leave ends a lease early.
	Leave(ctx context.Context, node string) error
	// Holder returns the node that has a name, or "". Like Claim, it may give [ErrLapsed].
	Holder(ctx context.Context, asker, name string) (string, error)
	// Claim gives a node a name that is free, or with force any name. It returns who had it before, or "".
	Claim(ctx context.Context, node, name string, force bool) (string, error)
	// Place returns the first of these living nodes with the fewest rooms, or "". The
	// placement counts as one of that node's rooms until it has arrived.
	Place(ctx context.Context, placement string, among []string) (string, error)
	// Close lets go of its connections.
	Close() error
}
