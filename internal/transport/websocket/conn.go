package websocket

import (
	"github.com/gobwas/ws"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/warm"
)

// A stream is a connection's bytes, above any TLS. No method blocks.
type stream interface {
	// read returns what has arrived, up to len(p). Bytes may come with an error.
	read(p []byte) (int, error)
	// write takes whole frames: all of them or, if the socket is behind, none.
	// A failure shows in read, after the bytes that arrived before it.
	write(frames []byte)
	// busy says that read must be called again, even if nothing new arrives.
	busy() bool
	// finish sends the last frame after all the others, and then closes.
	finish(last []byte)
	transport.Gauge
}

// A conn is the server's end of a connection.
type conn struct {
	loop     *loop
	stream   stream
	receiver transport.Receiver
	due      bool // it is in loop.due
	closed   bool
	partial  []byte // the start of a frame
	decoder  decoder
}

// Send implements transport.Conn.
func (c *conn) Send(packet []byte) {
	if !c.closed && len(packet) <= transport.MaxPacket {
		c.loop.queue(c, ws.OpBinary, packet)
	}
}

// Close implements transport.Conn.
func (c *conn) Close() { c.close(ws.StatusNormalClosure) }

// Pressure implements transport.Gauge.
func (c *conn) Pressure() transport.Pressure { return c.stream.Pressure() }

// WarmIn implements warm.Inbound.
func (c *conn) WarmIn(s *warm.Set) {
	warm.Add(s, c)
	warm.AddHidden(s, c.stream)
}

func (c *conn) close(status ws.StatusCode) {
	if c.closed {
		return
	}
	c.loop.Flush()
	c.closed = true
	delete(c.loop.conns, c)
	c.stream.finish(closeFrame(status))
}

// end closes for a reason that the receiver has not heard of.
func (c *conn) end(status ws.StatusCode) {
	if !c.closed {
		c.close(status)
		c.receiver.Closed()
	}
}

// poll reads the connection's share of one Poll.
func (c *conn) poll() {
	input := c.loop.input[:]
	kept := copy(input, c.partial)
	n, err := c.stream.read(input[kept : kept+readShare])
	if n > 0 {
		c.receive(input[:kept+n])
	}
	if err != nil {
		c.end(ws.StatusGoingAway)
	}
}

// receive delivers the whole frames of input, and keeps the rest.
func (c *conn) receive(input []byte) {
	for len(input) > 0 && !c.closed {
		m, used, fault := c.decoder.next(input)
		if fault != 0 {
			c.loop.dropped.Add(1)
			c.end(fault)
			return
		}
		if used == 0 {
			break
		}
		input = input[used:]
		switch {
		case m.op == ws.OpBinary && len(m.payload) > 0:
			c.receiver.Receive(m.payload)
		case m.op == ws.OpPing:
			c.loop.queue(c, ws.OpPong, m.payload)
		case m.op == ws.OpClose:
			c.end(ws.StatusNormalClosure)
		}
	}
	c.partial = append(c.partial[:0], input...)
}
