package webtransport

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"

	"github.com/sametick/sametick/internal/transport"
)

// handOverTime is how long Close leaves QUIC to put the last packets on the wire,
// in case the program then exits. QUIC does not say when it has.
const handOverTime = 10 * time.Millisecond

// Dialer is a transport.Dialer.
type Dialer struct{}

// A pipe is the client's end of a connection.
type pipe struct {
	*peer
	in      chan []byte // closed once readErr is set
	readErr error

	closeOnce sync.Once
	closed    chan struct{}
}

// Dial implements transport.Dialer.
func (Dialer) Dial(ctx context.Context, addr string, hashes [][]byte, trust *tls.Config, ticket transport.Ticket) (transport.Pipe, error) {
	conn, err := quic.DialAddr(ctx, addr, clientTLS(hashes, trust), quicConfig())
	if err != nil {
		return nil, fmt.Errorf("webtransport: %s: %w", addr, err)
	}
	session, err := openSession(ctx, conn, "https://"+addr+connectPath+transport.Query(ticket), nil)
	if err != nil {
		hangUp(conn)
		return nil, fmt.Errorf("webtransport: %w", err)
	}
	p := &pipe{peer: newPeer(conn, session), in: make(chan []byte, maxUnread), closed: make(chan struct{})}
	go p.write()
	go func() {
		defer close(p.in)
		p.readErr = p.read(func(datagram []byte) {
			if len(datagram) <= transport.MaxPacket && len(p.in) < cap(p.in) {
				p.in <- datagram
			}
		})
	}()
	return p, nil
}

func openSession(ctx context.Context, conn *quic.Conn, url string, header http.Header) (*wt.Session, error) {
	defer context.AfterFunc(ctx, func() { hangUp(conn) })() // the wait for the response heeds no context
	web, err := new(wt.Transport).NewClientConn(conn)
	if err != nil {
		return nil, err
	}
	response, session, err := web.Dial(ctx, url, header) //nolint:bodyclose // the body is the session's stream
	if response != nil && response.StatusCode == http.StatusForbidden {
		return nil, errors.New("the server refused the ticket; join again for a new one")
	}
	return session, err
}

func clientTLS(hashes [][]byte, trust *tls.Config) *tls.Config {
	config := &tls.Config{}
	if len(hashes) > 0 {
		config.InsecureSkipVerify = true // a hash stands in for a chain of trust
		config.VerifyConnection = func(state tls.ConnectionState) error {
			shown := sha256.Sum256(state.PeerCertificates[0].Raw)
			if !slices.ContainsFunc(hashes, func(hash []byte) bool { return bytes.Equal(hash, shown[:]) }) {
				return errors.New("the server's certificate is not one that its grant named")
			}
			return nil
		}
	} else if trust != nil {
		config = trust.Clone()
	}
	config.NextProtos = []string{http3.NextProtoH3}
	return config
}

// Send implements transport.Pipe.
func (p *pipe) Send(packet []byte) {
	p.queue(packet)
	p.flush()
}

// Receive implements transport.Pipe.
func (p *pipe) Receive() ([]byte, error) {
	select {
	case <-p.closed:
		return nil, net.ErrClosed
	default:
	}
	select {
	case packet, ok := <-p.in:
		if !ok {
			return nil, p.readErr
		}
		return packet, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// Close implements transport.Pipe.
func (p *pipe) Close() {
	p.closeOnce.Do(func() {
		close(p.closed)
		p.finish()
		select {
		case <-p.quic.Context().Done():
		case <-time.After(handOverTime):
		}
	})
}

// Traffic implements transport.Pipe.
func (p *pipe) Traffic() (down, up int64) {
	stats := p.quic.ConnectionStats()
	return int64(stats.BytesReceived), int64(stats.BytesSent)
}
