package webtransport

import (
	"sync"

	"github.com/sametick/sametick/internal/transport"
)

// maxUnread is how many packets of one connection may wait for a Poll.
const maxUnread = 128

// An event is what a connection's goroutine leaves for its loop: the opening, a
// packet, or with neither the end.
type event struct {
	conn   *conn
	open   func(transport.Conn) transport.Receiver
	packet []byte
}

// A loop is the connections of one scheduler loop.
type loop struct {
	mu    sync.Mutex
	inbox []event

	// The scheduler's own:
	taken   []event
	sending []*conn
}

// A conn is the server's end of a connection.
type conn struct {
	*peer
	loop   *loop
	unread int // guarded by loop.mu

	// The scheduler's own:
	receiver transport.Receiver
	sending  bool // it is in loop.sending
	closed   bool
}

func (l *loop) post(e event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e.packet != nil {
		if e.conn.unread == maxUnread {
			return
		}
		e.conn.unread++
	}
	l.inbox = append(l.inbox, e)
}

// Poll implements transport.Poller.
func (l *loop) Poll() {
	l.mu.Lock()
	l.taken, l.inbox = l.inbox, l.taken[:0]
	for _, e := range l.taken {
		e.conn.unread = 0
	}
	l.mu.Unlock()
	for _, e := range l.taken {
		switch c := e.conn; {
		case c.closed:
		case e.open != nil:
			c.receiver = e.open(c)
		case e.packet != nil:
			c.receiver.Receive(e.packet)
		default:
			c.closed = true
			c.receiver.Closed()
		}
	}
	clear(l.taken)
}

// Flush implements transport.Poller.
func (l *loop) Flush() {
	for _, c := range l.sending {
		c.sending = false
		c.flush()
	}
	clear(l.sending)
	l.sending = l.sending[:0]
}

// Send implements transport.Conn.
func (c *conn) Send(packet []byte) {
	if c.queue(packet); !c.sending {
		c.sending, c.loop.sending = true, append(c.loop.sending, c)
	}
}

// Close implements transport.Conn.
func (c *conn) Close() {
	c.closed = true
	c.finish()
}
