// Package websocket is the transport of browsers: one binary message a packet.
//
// net/http serves the upgrade. On Linux the socket then leaves Go's poller for
// its loop's own epoll, and is read and written at the tick; elsewhere it gets
// two goroutines. docs/transports.md gives the rules on the wire.
package websocket

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gobwas/httphead"
	"github.com/gobwas/ws"

	"github.com/sametick/sametick/internal/transport"
)

const (
	protocolVersion = "13"
	// keyLength is that of Sec-WebSocket-Key: 16 bytes in base64.
	keyLength = 24
	// upgradeTimeout bounds the write of the upgrade's response.
	upgradeTimeout = 5 * time.Second
)

// Config sets up a Server.
type Config struct {
	// Loops is the number of scheduler loops; zero means one.
	Loops int
	// Admit redeems tickets. If the upgrade then fails, the open function is
	// not called.
	Admit transport.Admit
	// Portable forces the plain path where there is a fast one.
	Portable bool
}

// Server is an http.Handler that upgrades requests and hands them to the loops.
type Server struct {
	admit   transport.Admit
	loops   []*loop
	crew    *crew
	dropped atomic.Uint64

	mu     sync.Mutex // no arrival follows closed
	closed bool
}

// NewServer returns a Server, which must be closed.
func NewServer(c Config) (*Server, error) {
	if c.Loops < 0 {
		return nil, fmt.Errorf("websocket: %d loops; want 1 or more", c.Loops)
	}
	if c.Admit == nil {
		return nil, errors.New("websocket: Config.Admit is nil; want a function that redeems tickets")
	}
	s := &Server{admit: c.Admit, crew: newCrew()}
	for range max(c.Loops, 1) {
		l := &loop{
			crew: s.crew, dropped: &s.dropped,
			arrivals: make(chan *arrival, maxArrivals),
			conns:    make(map[*conn]struct{}),
			output:   make([]byte, 0, outputSize),
		}
		if !c.Portable {
			l.watcher = newWatcher()
		}
		s.loops = append(s.loops, l)
	}
	return s, nil
}

// ServeHTTP upgrades a request whose query has a good ticket, from any origin.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !isUpgrade(r) {
		w.Header().Set("Sec-WebSocket-Version", protocolVersion)
		http.Error(w, "not a WebSocket upgrade; want GET over HTTP/1.1, in version "+protocolVersion, http.StatusBadRequest)
		return
	}
	loop, open, ok := s.admit.FromQuery(r.URL)
	if !ok {
		http.Error(w, transport.BadTicket, http.StatusForbidden)
		return
	}
	socket, buffered, _, err := ws.HTTPUpgrader{Timeout: upgradeTimeout}.Upgrade(r, w)
	if err == nil {
		tune(socket)
		early, _ := buffered.Peek(buffered.Reader.Buffered())
		if s.handOver(loop, &arrival{socket: socket, early: bytes.Clone(early), open: open}) {
			return
		}
	}
	if socket != nil {
		_ = socket.Close()
	}
}

// isUpgrade makes the upgrader's checks ahead of it, to spare the ticket.
func isUpgrade(r *http.Request) bool {
	asked := false
	httphead.ScanTokens([]byte(r.Header.Get("Connection")), func(token []byte) bool {
		asked = bytes.EqualFold(token, []byte("upgrade"))
		return !asked
	})
	return asked && r.Method == http.MethodGet && r.ProtoMajor == 1 && r.ProtoMinor >= 1 && r.Host != "" &&
		strings.EqualFold(r.Header.Get("Upgrade"), "websocket") &&
		len(r.Header.Get("Sec-WebSocket-Key")) == keyLength &&
		r.Header.Get("Sec-WebSocket-Version") == protocolVersion
}

func (s *Server) handOver(loop int, a *arrival) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return false
	}
	select {
	case s.loops[loop].arrivals <- a:
		return true
	default:
		return false
	}
}

// Poller returns a loop's share of the server.
func (s *Server) Poller(loop int) transport.Poller { return s.loops[loop] }

// Dropped counts the connections closed for a bad frame. Any goroutine may call it.
func (s *Server) Dropped() uint64 { return s.dropped.Load() }

// Close ends every connection, and waits up to half a second for their last
// packets to be taken. The loops must have stopped.
func (s *Server) Close() error {
	s.mu.Lock()
	again := s.closed
	s.closed = true
	s.mu.Unlock()
	if !again {
		for _, l := range s.loops {
			l.close()
		}
		s.crew.dismiss()
	}
	return nil
}
