package server

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/netsim"
)

// simulationPeriod is how often a loop wakes to move simulated packets.
const simulationPeriod = 2 * time.Millisecond

// simulatedConn is a connection behind the simulated network. To its room it is
// the connection, and to its transport the receiver. A close from either side
// takes effect after the packets before it.
type simulatedConn struct {
	loop     *loop
	conn     transport.Conn
	receiver transport.Receiver
	up, down *netsim.Path

	closedHere, closedThere bool
}

func (l *loop) simulate(conn transport.Conn, open func(transport.Conn) transport.Receiver) transport.Receiver {
	c := &simulatedConn{loop: l, conn: conn, up: netsim.NewPath(rand.Uint64()), down: netsim.NewPath(rand.Uint64())}
	c.receiver = open(c)
	l.simulated = append(l.simulated, c)
	return c
}

func (c *simulatedConn) Send(packet []byte) {
	c.down.Send(c.loop.now, packet, *c.loop.server.network.Load())
}

func (c *simulatedConn) Pressure() transport.Pressure { return transport.PressureOf(c.conn) }

func (c *simulatedConn) Receive(packet []byte) {
	c.up.Send(c.loop.now, packet, *c.loop.server.network.Load())
}

func (c *simulatedConn) Close()  { c.closedHere = true }
func (c *simulatedConn) Closed() { c.closedThere = true }

func (l *loop) pumpSimulated() {
	l.simulated = slices.DeleteFunc(l.simulated, func(c *simulatedConn) (done bool) {
		if !c.closedHere {
			c.up.Deliver(l.now, c.receiver.Receive)
		}
		if !c.closedThere {
			c.down.Deliver(l.now, c.conn.Send)
		}
		switch {
		case c.closedHere && (c.closedThere || c.down.Empty()):
			c.conn.Close()
		case c.closedThere && c.up.Empty():
			c.receiver.Closed()
		default:
			return false
		}
		return true
	})
}
