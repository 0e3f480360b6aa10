package websocket

import (
	"net"
	"sync/atomic"

	"github.com/gobwas/ws"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// readShare is the most bytes that one Poll takes from one connection.
	readShare = 8 << 10
	// outputSize is the bytes of frames that a loop gathers before it writes.
	outputSize = 32 << 10
	// maxArrivals is how many upgraded connections may wait for a Poll.
	maxArrivals = 4096
)

// An arrival is an upgraded connection on its way to its loop.
type arrival struct {
	socket net.Conn
	early  []byte // what net/http had read beyond the request
	open   func(transport.Conn) transport.Receiver
}

// A run is consecutive frames in loop.output for one connection: one write.
type run struct {
	conn *conn
	end  int
}

// A loop is the connections of one scheduler loop.
type loop struct {
	watcher  *watcher // nil on the portable path
	crew     *crew
	dropped  *atomic.Uint64
	arrivals chan *arrival
	conns    map[*conn]struct{}

	due    []*conn // to be read by the next Poll
	runs   []run
	output []byte
	input  [maxFrameSize + readShare]byte
}

// Poll implements transport.Poller.
func (l *loop) Poll() {
	for range len(l.arrivals) {
		l.adopt(<-l.arrivals)
	}
	if l.watcher != nil {
		l.watcher.collect()
	}
	// Receivers may make more connections due, so the list can grow meanwhile.
	polled, kept := len(l.due), 0
	for i := range polled {
		c := l.due[i]
		if !c.closed {
			c.poll()
		}
		if c.due = !c.closed && c.stream.busy(); c.due {
			l.due[kept] = c
			kept++
		}
	}
	kept += copy(l.due[kept:], l.due[polled:])
	clear(l.due[kept:])
	l.due = l.due[:kept]
}

// Flush implements transport.Poller.
func (l *loop) Flush() {
	start := 0
	for _, r := range l.runs {
		r.conn.stream.write(l.output[start:r.end])
		if r.conn.stream.busy() {
			l.schedule(r.conn)
		}
		start = r.end
	}
	clear(l.runs)
	l.runs, l.output = l.runs[:0], l.output[:0]
}

func (l *loop) queue(c *conn, op ws.OpCode, payload []byte) {
	if len(l.output)+frameSize(len(payload)) > outputSize {
		l.Flush()
	}
	l.output = appendFrame(l.output, op, payload)
	if last := len(l.runs) - 1; last >= 0 && l.runs[last].conn == c {
		l.runs[last].end = len(l.output)
	} else {
		l.runs = append(l.runs, run{c, len(l.output)})
	}
}

func (l *loop) schedule(c *conn) {
	if !c.due {
		c.due = true
		l.due = append(l.due, c)
	}
}

func (l *loop) adopt(a *arrival) {
	c := &conn{loop: l}
	if l.watcher != nil {
		c.stream = l.watcher.adopt(a.socket, c)
	}
	if c.stream == nil {
		c.stream = newPortableStream(a.socket, l.crew)
	}
	l.conns[c] = struct{}{}
	l.schedule(c) // TLS may hold bytes that the socket will not announce
	c.receiver = a.open(c)
	c.receive(a.early)
}

func (l *loop) close() {
	for range len(l.arrivals) {
		_ = beneathTLS((<-l.arrivals).socket).Close()
	}
	for c := range l.conns {
		c.close(ws.StatusGoingAway)
	}
	if l.watcher != nil {
		l.watcher.close()
	}
}
