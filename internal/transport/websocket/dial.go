package websocket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	coder "github.com/coder/websocket"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// pipeQueue is how many packets may wait each way.
	pipeQueue = 128
	// closeTime is how long a closing pipe has for its last packets and the
	// closing handshake.
	closeTime = time.Second
)

// traffic counts a connection's bytes.
type traffic struct {
	down, up atomic.Int64
	// atSocket says that the socket does the counting. Where it is out of
	// reach, as in a browser, the pipe counts frames.
	atSocket bool
}

// A pipe is the client's end of a connection, with a goroutine each way.
type pipe struct {
	socket  *coder.Conn
	traffic *traffic
	abort   context.CancelFunc
	transport.Meter

	in      chan []byte // closed once readErr is set
	readErr error
	out     chan []byte

	closeOnce sync.Once
	closing   chan struct{}
	written   chan struct{} // closed after the last packet
}

// Dial connects to a ws:// or wss:// url that has no query. A nil client means
// http.DefaultClient; a browser ignores it.
func Dial(ctx context.Context, url string, ticket transport.Ticket, client *http.Client) (transport.Pipe, error) {
	query := transport.Query(ticket)
	counts := new(traffic)
	socket, response, err := coder.Dial(ctx, url+query, dialOptions(client, counts)) //nolint:bodyclose // the library owns the body
	if response != nil && response.StatusCode == http.StatusForbidden {
		return nil, errors.New("websocket: the server refused the ticket; join again for a new one")
	}
	if err != nil {
		return nil, fmt.Errorf("websocket: %w", redacted{err, query})
	}
	socket.SetReadLimit(transport.MaxPacket)
	life, abort := context.WithCancel(context.WithoutCancel(ctx))
	p := &pipe{
		socket: socket, traffic: counts, abort: abort,
		in: make(chan []byte, pipeQueue), out: make(chan []byte, pipeQueue),
		closing: make(chan struct{}), written: make(chan struct{}),
	}
	go p.readSocket(life)
	go p.writeSocket(life)
	return p, nil
}

// redacted keeps a ticket, which may still be good, out of an error's text.
type redacted struct {
	err    error
	secret string
}

func (r redacted) Error() string { return strings.ReplaceAll(r.err.Error(), r.secret, "?...") }
func (r redacted) Unwrap() error { return r.err }

func (p *pipe) readSocket(life context.Context) {
	defer close(p.in)
	defer p.abort()
	for {
		kind, packet, err := p.socket.Read(life)
		switch {
		case coder.CloseStatus(err) == coder.StatusNormalClosure:
			p.readErr = io.EOF
			return
		case err != nil:
			p.readErr = fmt.Errorf("websocket: %w", err)
			return
		case !p.traffic.atSocket:
			p.traffic.down.Add(int64(frameSize(len(packet))))
		}
		if kind == coder.MessageBinary && len(packet) > 0 {
			select {
			case p.in <- packet:
			case <-p.closing:
			}
		}
	}
}

func (p *pipe) writeSocket(life context.Context) {
	for running := true; running; {
		select {
		case packet := <-p.out:
			p.write(life, packet)
			p.Behind(len(p.out) > 0)
		case <-p.closing:
			running = false
		case <-life.Done():
			running = false
		}
	}
	for range len(p.out) {
		p.write(life, <-p.out)
	}
	close(p.written)
	_ = p.socket.Close(coder.StatusNormalClosure, "") // the peer may be gone already
}

func (p *pipe) write(life context.Context, packet []byte) {
	if !p.traffic.atSocket && life.Err() == nil {
		p.traffic.up.Add(int64(frameSize(len(packet)) + maskSize))
	}
	_ = p.socket.Write(life, coder.MessageBinary, packet) // readSocket finds any failure
}

// Send implements transport.Pipe.
func (p *pipe) Send(packet []byte) {
	if len(packet) > transport.MaxPacket || p.closed() {
		return
	}
	p.Behind(true) // first, so that the writer has the last word
	select {
	case p.out <- bytes.Clone(packet):
	default:
		p.Fail()
	}
}

// Receive implements transport.Pipe.
func (p *pipe) Receive() ([]byte, error) {
	if p.closed() {
		return nil, net.ErrClosed
	}
	select {
	case packet, ok := <-p.in:
		if !ok {
			return nil, p.readErr
		}
		return packet, nil
	case <-p.closing:
		return nil, net.ErrClosed
	}
}

func (p *pipe) closed() bool {
	select {
	case <-p.closing:
		return true
	default:
		return false
	}
}

// Close implements transport.Pipe. It waits for the socket to take the last
// packets, but not for the server's reply, which comes only at its next tick.
func (p *pipe) Close() {
	p.closeOnce.Do(func() {
		close(p.closing)
		time.AfterFunc(closeTime, p.abort)
	})
	<-p.written
}

// Traffic implements transport.Pipe.
func (p *pipe) Traffic() (down, up int64) { return p.traffic.down.Load(), p.traffic.up.Load() }
