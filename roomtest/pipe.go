package roomtest

import (
	"slices"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/netsim"
)

// pipe is one connection on the simulated network. An end hears of the other's
// close after the packets before it, unless the network is cut.
type pipe struct {
	client   *Client
	receiver transport.Receiver
	up, down *netsim.Path

	clientClosed, serverClosed bool
}

func (m *Match) newPipe(c *Client) *pipe {
	p := &pipe{client: c, up: netsim.NewPath(m.random.Uint64()), down: netsim.NewPath(m.random.Uint64())}
	m.pipes = append(m.pipes, p)
	return p
}

func (p *pipe) send(path *netsim.Path, packet []byte) {
	c := p.client
	if len(packet) > transport.MaxPacket {
		c.match.t.Errorf("roomtest: a packet of %d bytes would not fit a datagram", len(packet))
	}
	if !c.isCut() {
		path.Send(c.match.now, packet, netsim.Conditions(c.Network))
	}
}

// reset closes both ends at once, and loses what is between them.
func (p *pipe) reset() {
	p.receiver.Closed()
	p.client.core.Lost((*clientEnd)(p))
}

func (m *Match) pollPipes() {
	m.pipes = slices.DeleteFunc(m.pipes, func(p *pipe) bool {
		if !p.serverClosed {
			p.up.Deliver(m.now, p.receiver.Receive)
		}
		if p.clientClosed && p.up.Empty() && !p.client.isCut() {
			p.receiver.Closed()
		}
		return p.serverClosed
	})
}

func (p *pipe) pollClient() {
	c := p.client
	p.down.Deliver(c.match.now, func(packet []byte) { c.core.Deliver(c.match.now, (*clientEnd)(p), packet) })
	if p.serverClosed && p.down.Empty() && !c.isCut() {
		c.core.Lost((*clientEnd)(p))
	}
}

type serverEnd pipe

func (e *serverEnd) Send(packet []byte) {
	if overhear := e.client.match.overhear; overhear != nil {
		overhear(e.client.options.Name, packet)
	}
	(*pipe)(e).send(e.down, packet)
}

func (e *serverEnd) Close() { e.serverClosed = true }

type clientEnd pipe

func (e *clientEnd) Send(packet []byte) { (*pipe)(e).send(e.up, packet) }
func (e *clientEnd) Close()             { e.clientClosed = true }
