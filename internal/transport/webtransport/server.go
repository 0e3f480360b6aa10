// Package webtransport is the transport of pages that ask for it: one QUIC
// datagram a packet, in a WebTransport session.
//
// quic-go runs each connection on goroutines of its own. A loop meets them only
// at bounded queues, so no tick waits for QUIC. docs/transports.md gives the
// rules on the wire.
package webtransport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/quic-go/qlog"
	"github.com/quic-go/quic-go/qlogwriter"
	wt "github.com/quic-go/webtransport-go"

	"github.com/sametick/sametick/internal/transport"
)

const (
	connectPath = "/connect"
	maxHeader   = 8 << 10
	// A stranger is a connection that has yet to bring a ticket. From fewStrangers
	// a new one must first prove its address, and from maxStrangers it is refused.
	fewStrangers, maxStrangers = 128, 2048
	// ticketPatience is how long a stranger may stay after its handshake.
	ticketPatience = 5 * time.Second
)

// Offer is a transport.Offer.
type Offer struct {
	// Addr is where to listen, on UDP.
	Addr string
	// GetCertificate is that of tls.Config. Without it the server signs its own.
	GetCertificate func(*tls.ClientHelloInfo) (*tls.Certificate, error)
}

// server is a transport.Endpoint.
type server struct {
	terms     transport.Terms
	own       *ownCertificates // nil if it was given one
	socket    net.PacketConn
	quic      *quic.Transport
	web       *wt.Server
	loops     []*loop
	dropped   dropCount
	strangers atomic.Int64
	running   sync.WaitGroup // all goroutines but the sessions'
	sessions  sync.WaitGroup

	mu     sync.Mutex
	peers  map[*peer]struct{}
	closed bool
}

// A visit is one QUIC connection, and rides in its context.
type visit struct {
	conn *quic.Conn
	// known is set once it is no longer a stranger, by a ticket or by its end.
	known atomic.Bool
}

type visitKey struct{}

// Listen starts a server, which must be closed.
func (o Offer) Listen(terms transport.Terms) (transport.Endpoint, error) {
	s := &server{terms: terms, peers: map[*peer]struct{}{}}
	secure := &tls.Config{GetCertificate: o.GetCertificate, NextProtos: []string{http3.NextProtoH3}}
	if o.GetCertificate == nil {
		s.own = &ownCertificates{now: time.Now}
		secure.GetCertificate = s.own.get
	}
	for range max(terms.Loops, 1) {
		s.loops = append(s.loops, &loop{})
	}
	var err error
	if s.socket, err = listenUDP(o.Addr, terms.Portable); err != nil {
		return nil, fmt.Errorf("%w: %w", transport.ErrOffer, err)
	}
	s.quic = &quic.Transport{
		Conn: s.socket, ConnContext: s.greet, Tracer: &s.dropped,
		VerifySourceAddress: func(net.Addr) bool { return s.strangers.Load() >= fewStrangers },
	}
	listener, err := s.quic.Listen(secure, quicConfig())
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w: %w", transport.ErrOffer, err), s.socket.Close())
	}
	s.web = &wt.Server{
		H3:          &http3.Server{Handler: http.HandlerFunc(s.serveRequest), MaxHeaderBytes: maxHeader},
		CheckOrigin: func(*http.Request) bool { return true }, // serveRequest has, ahead of the ticket
	}
	s.running.Go(func() { s.accept(listener) })
	return s, nil
}

// greet is called at a connection's first packet.
func (s *server) greet(ctx context.Context, _ *quic.ClientInfo) (context.Context, error) {
	if s.strangers.Add(1) > maxStrangers {
		s.strangers.Add(-1)
		return nil, errors.New("too many connections have yet to bring a ticket")
	}
	v := &visit{}
	context.AfterFunc(ctx, func() { s.know(v) })
	return context.WithValue(ctx, visitKey{}, v), nil
}

// know returns true the first time.
func (s *server) know(v *visit) bool {
	first := v.known.CompareAndSwap(false, true)
	if first {
		s.strangers.Add(-1)
	}
	return first
}

func (s *server) accept(listener *quic.Listener) {
	for {
		conn, err := listener.Accept(context.Background())
		if err != nil {
			return
		}
		v := conn.Context().Value(visitKey{}).(*visit)
		v.conn = conn
		s.running.Go(func() {
			defer time.AfterFunc(ticketPatience, func() {
				if s.know(v) {
					hangUp(conn)
				}
			}).Stop()
			_ = s.web.ServeQUICConn(conn) // it fails only for a connection or a server that has closed
			hangUp(conn)
		})
	}
}

func (s *server) serveRequest(w http.ResponseWriter, r *http.Request) {
	v := r.Context().Value(visitKey{}).(*visit)
	if r.Method != http.MethodConnect || r.URL.Path != connectPath || v.known.Load() {
		http.Error(w, "this port takes one WebTransport session a connection, at "+connectPath, http.StatusBadRequest)
		return
	}
	if s.terms.Allows != nil && !s.terms.Allows(r) {
		http.Error(w, "this server does not admit pages from that origin", http.StatusForbidden)
		return
	}
	id, open, ok := s.terms.Admit.FromQuery(r.URL)
	if !ok || !s.know(v) {
		http.Error(w, transport.BadTicket, http.StatusForbidden)
		return
	}
	session, err := s.web.Upgrade(w, r)
	if err != nil {
		hangUp(v.conn)
		return
	}
	s.play(&conn{peer: newPeer(v.conn, session), loop: s.loops[id]}, open)
}

// play carries a session until it ends.
func (s *server) play(c *conn, open func(transport.Conn) transport.Receiver) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	s.peers[c.peer] = struct{}{}
	s.sessions.Go(c.write)
	s.sessions.Go(func() {
		c.loop.post(event{conn: c, open: open})
		_ = c.read(func(datagram []byte) { // a receiver is not told why it ended
			if len(datagram) > transport.MaxPacket {
				s.dropped.Add(1)
			} else {
				c.loop.post(event{conn: c, packet: datagram})
			}
		})
		c.loop.post(event{conn: c})
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.peers, c.peer)
	})
}

func (s *server) Poller(loop int) transport.Poller { return s.loops[loop] }
func (s *server) Port() int                        { return s.socket.LocalAddr().(*net.UDPAddr).Port }
func (s *server) Dropped() uint64                  { return s.dropped.Load() }

func (s *server) Hashes() [][]byte {
	if s.own == nil {
		return nil
	}
	return s.own.hashes()
}

// Close ends every connection, and waits up to half a second for their last
// packets to be taken. The loops must have stopped.
func (s *server) Close() error {
	s.mu.Lock()
	again := s.closed
	s.closed = true
	for p := range s.peers {
		p.finish()
	}
	s.mu.Unlock()
	if again {
		return nil
	}
	s.sessions.Wait()
	err := errors.Join(s.web.Close(), s.quic.Close())
	s.running.Wait()
	return errors.Join(err, s.socket.Close())
}

// dropCount is also a tracer, which hears of the datagrams that belong to no connection.
type dropCount struct{ atomic.Uint64 }

func (d *dropCount) RecordEvent(e qlogwriter.Event) {
	if _, dropped := e.(qlog.PacketDropped); dropped {
		d.Add(1)
	}
}

func (*dropCount) Close() error { return nil }
