package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
)

// The types here let server and client use WebTransport without importing it, so
// that only a program that asks for it links QUIC.

// ErrOffer is in the error of an Offer that could not start.
var ErrOffer = errors.New("cannot offer WebTransport")

// Offer is a transport that a server may start.
type Offer interface {
	Listen(Terms) (Endpoint, error)
}

// Terms are what a server tells an Offer.
type Terms struct {
	// Loops is the number of scheduler loops; zero means one.
	Loops int
	Admit Admit
	// Allows, if set, says whether a request's origin may connect.
	Allows func(*http.Request) bool
	// Portable forces the plain path where there is a fast one.
	Portable bool
}

// Endpoint is an Offer that is listening.
type Endpoint interface {
	Poller(loop int) Poller
	Port() int
	// Hashes are the SHA-256 of each certificate that it may show in the next
	// minutes, if it signs its own.
	Hashes() [][]byte
	// Dropped counts what could not be read.
	Dropped() uint64
	Close() error
}

// Dialer connects to an Endpoint at HOST:PORT. With hashes it trusts only a
// certificate that has one of them, and otherwise what trust, which may be nil, does.
type Dialer interface {
	Dial(ctx context.Context, addr string, hashes [][]byte, trust *tls.Config, ticket Ticket) (Pipe, error)
}
