package lobbies

import (
	"errors"
	"time"

	"github.com/sametick/sametick/internal/transport"
)

var (
	errNoWay  = errors.New("there is no connection")
	errUnsent = errors.New("the transport could not send a packet")
)

// outlet is a connection as a relay.Pipe.
type outlet struct {
	conn     transport.Conn
	reported int // of the connection's failures
}

// Send reports each failure once. A transport that sends in batches learns of one only later, so a later packet may bring it.
func (o *outlet) Send(packet []byte) error {
	if o.conn.Send(packet); o.reported < transport.PressureOf(o.conn).Failures {
		o.reported++
		return errUnsent
	}
	return nil
}

func (o *outlet) Backlog() (wait time.Duration, full bool) {
	p := transport.PressureOf(o.conn)
	return p.Wait, p.Full
}

func (o *outlet) Close() { o.conn.Close() }
