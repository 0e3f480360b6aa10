package udp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/transport"
)

// A hello is repeated after firstRetry, then ever more slowly, up to lastRetry.
const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 500 * time.Millisecond
)

// A pipe is the client's end of a connection. It has no goroutine.
type pipe struct {
	conn  net.Conn
	write func(datagram []byte) error
	session
	id       connID
	down, up atomic.Int64
	transport.Meter

	mu     sync.Mutex // guards sealer, closed and out
	closed bool
	out    [transport.MaxDatagram]byte

	ended bool // the server has closed
	in    [readSize]byte
}

// Dial connects to the server at addr that holds serverKey. It gives up when
// ctx ends, or after ten seconds of silence.
func Dial(ctx context.Context, addr string, serverKey []byte, ticket transport.Ticket) (transport.Pipe, error) {
	shake, err := newInitiator(serverKey, ticket)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "udp", addr)
	if err != nil {
		return nil, fmt.Errorf("udp: %w", err)
	}
	p := &pipe{conn: conn, write: writeWithoutWaiting(conn)}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err = p.handshake(shake)
	if !stop() {
		return nil, fmt.Errorf("udp: no welcome from %s; check the address, the server's key and any firewall: %w", addr, ctx.Err())
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	p.Send(nil) // proves this client and its address, and so opens the connection
	return p, nil
}

func (p *pipe) handshake(shake *initiator) error {
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		p.transmit(shake.hello)
		if err := p.conn.SetReadDeadline(time.Now().Add(wait)); err != nil {
			return err
		}
		err := p.awaitWelcome(shake)
		if err == nil {
			return p.conn.SetReadDeadline(time.Time{})
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
	}
}

func (p *pipe) awaitWelcome(shake *initiator) error {
	for {
		reply, err := p.read()
		if err != nil {
			return err
		}
		if p.session, p.id, err = shake.finish(reply); !errors.Is(err, errNoWelcome) {
			return err
		}
	}
}

// read waits for a datagram. It passes over the errors that ICMP causes, which
// anyone can forge and a passing outage can bring.
func (p *pipe) read() ([]byte, error) {
	for {
		n, err := p.conn.Read(p.in[:])
		if err == nil {
			p.down.Add(int64(n))
			return p.in[:n], nil
		}
		if errors.Is(err, net.ErrClosed) || errors.Is(err, os.ErrDeadlineExceeded) {
			return nil, err
		}
	}
}

func (p *pipe) transmit(datagram []byte) {
	err := p.write(datagram)
	if err != nil {
		// The error may have been an ICMP report about an earlier datagram.
		err = p.write(datagram)
	}
	if err == nil {
		p.up.Add(int64(len(datagram)))
	} else {
		p.Fail()
	}
}

func (p *pipe) send(kind byte, body []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.transmit(p.sealer.seal(p.out[:], kind, p.id[:], body))
		p.closed = kind == kindClose
	}
}

// Send implements transport.Pipe.
func (p *pipe) Send(packet []byte) {
	if len(packet) <= transport.MaxPacket {
		p.send(kindData, packet)
	}
}

// Receive implements transport.Pipe. It also answers the server's challenges.
func (p *pipe) Receive() ([]byte, error) {
	for !p.ended {
		datagram, err := p.read()
		if err != nil {
			return nil, err
		}
		body, _, ok := p.opener.open(datagram, downHeaderSize)
		if !ok {
			continue
		}
		switch kind := datagram[0]; {
		case kind == kindData && len(body) > 0:
			return body, nil
		case kind == kindChallenge && len(body) == tokenSize:
			p.send(kindAnswer, body)
		case kind == kindClose:
			p.ended = true
		}
	}
	return nil, io.EOF
}

// Close implements transport.Pipe.
func (p *pipe) Close() {
	p.send(kindClose, nil)
	_ = p.conn.Close() // fails only the second time
}

// Traffic implements transport.Pipe.
func (p *pipe) Traffic() (down, up int64) { return p.down.Load(), p.up.Load() }
