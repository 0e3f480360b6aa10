// Package session is a client's side of a seat: its status, when to resume, and
// the events that wait for the next frame. It has no clock or socket. A driver
// does the join step and the dialling, over a real network or a simulated one.
package session

import (
	"context"
	"time"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/room"
)

// Status is how a session stands.
type Status string

// The statuses.
const (
	Connected    Status = "connected"
	Reconnecting Status = "reconnecting"
	Closed       Status = "closed"
)

// The engine's own events.
const (
	StatusEvent  = "$status"
	PlayersEvent = "$players"
	SharedEvent  = "$shared"
	PrivateEvent = "$private"
)

// CodeUnreachable is a server that did not answer.
const CodeUnreachable = "unreachable"

const (
	// AttemptTimeout is how long a driver tries for one connection.
	AttemptTimeout = 5 * time.Second
	firstBackoff   = 100 * time.Millisecond
	maxBackoff     = time.Second
	maxUnheard     = 3
	// leavePatience is how long a leaving client waits to hear that its last commands arrived.
	leavePatience = 2 * time.Second
	// maxWaitingBytes bounds the events of a program that has stopped calling Frame.
	maxWaitingBytes = 16 << 20
	eventOverhead   = 64
)

// Conn is a driver's connection.
type Conn interface {
	Send(packet []byte)
	Close()
}

// Driver runs a session over something other than the real network.
type Driver interface {
	// Start returns once the session is ready or closed, with the clock that it runs on.
	Start(request seats.Request, setup Setup) (*Session, func() time.Duration)
}

type driverKey struct{}

// WithDriver makes client.Connect use a driver, without a place for one in its options.
func WithDriver(ctx context.Context, d Driver) context.Context {
	return context.WithValue(ctx, driverKey{}, d)
}

// DriverOf returns a context's driver, or nil.
func DriverOf(ctx context.Context) Driver {
	d, _ := ctx.Value(driverKey{}).(Driver)
	return d
}

// Session is one seat, across its connections.
type Session struct {
	Model
	*netcode.Client // the model's Base
	Sync            room.Sync
	Status          Status
	Ending          *seats.Refusal // once Closed
	Roster          []netcode.Player

	setup   Setup
	start   int
	request seats.Request
	grace   time.Duration
	conn    Conn
	dialled bool // there has been one
	// unheard counts the connections since the last packet. Each after the first
	// gets twice the patience, since the path may just be slow.
	unheard int

	attempting bool
	attemptAt  time.Duration // the earliest time of the next
	backoff    time.Duration
	leaveBy    time.Duration // 0 unless the client is leaving

	events       []netcode.Event
	waitingBytes int
}

// New returns a session that wants its first connection. Start is that of its match.
func New(now time.Duration, request seats.Request, setup Setup, start int) *Session {
	request.Protocol = netcode.Protocol
	s := &Session{Status: Connected, setup: setup, start: start, request: request, attemptAt: now}
	s.use(now, room.Authority)
	return s
}

// ResumeToken gets the seat back after a restart of the program.
func (s *Session) ResumeToken() string { return s.request.Resume }

// Tick applies the timeouts. A driver calls it a few times a second. If it
// returns a request, the driver posts that, dials, and reports with Opened or Failed.
func (s *Session) Tick(now time.Duration) (request seats.Request, attempt bool) {
	if s.leaveBy != 0 && now >= s.leaveBy {
		s.Close(string(room.Left), "you left the room")
	}
	if s.Status == Closed {
		return request, false
	}
	// The server has given it up by now. Packets sent on into the void would in
	// time carry the link's numbers too far for the server to read them.
	if s.Silence(now) >= seats.GiveUpAfter {
		s.hangUp()
	}
	s.Flush(now)
	if s.conn != nil && s.Silence(now) < seats.AwayAfter<<max(0, s.unheard-1) {
		return request, false
	}
	if s.dialled {
		s.setStatus(Reconnecting)
	}
	if s.attempting || now < s.attemptAt {
		return request, false
	}
	s.attempting = true
	return s.request, true
}

// Opened takes the connection that an attempt made. The one before it, which the
// server has now dropped, is closed.
func (s *Session) Opened(now time.Duration, grant seats.Grant, conn Conn, lossy bool) {
	if s.attempting = false; s.Status == Closed {
		conn.Close()
		return
	}
	if s.dialled {
		s.Telemetry.Reconnects++
	} else if grant.Sync == room.Rollback {
		s.use(now, grant.Sync)
	}
	s.hangUp()
	// A resume needs only its token, what it runs, and the version, which a deploy may have changed.
	s.request = seats.Request{Protocol: s.request.Protocol, Version: s.request.Version, Runs: s.request.Runs}
	s.request.Resume, s.request.Link, s.grace = grant.Resume, grant.Link, time.Duration(grant.ReconnectSeconds)*time.Second
	s.conn, s.dialled, s.unheard = conn, true, min(s.unheard+1, maxUnheard)
	s.backOff(now)
	s.Attach(now, conn, lossy)
}

// Failed reports an attempt that made no connection. A refusal is final, and so
// is any failure of the first attempt, or of one after the seat must have gone.
func (s *Session) Failed(now time.Duration, refusal *seats.Refusal, cause error) {
	s.attempting = false
	s.backOff(now)
	switch {
	case refusal != nil:
		s.Close(refusal.Code, refusal.Message)
	case !s.dialled:
		s.Close(CodeUnreachable, cause.Error())
	case s.Silence(now) > seats.GiveUpAfter+s.grace:
		s.Close(string(room.Dropped), "the server could not be reached again in time: "+cause.Error())
	}
}

func (s *Session) backOff(now time.Duration) {
	s.attemptAt, s.backoff = now+s.backoff, min(max(2*s.backoff, firstBackoff), maxBackoff)
}

// Deliver takes a packet that came on a connection.
func (s *Session) Deliver(now time.Duration, conn Conn, packet []byte) {
	if conn != s.conn {
		return
	}
	s.backoff, s.unheard = 0, 0
	s.setStatus(Connected)
	if s.Receive(now, packet); s.Status == Closed {
		s.Acknowledge(now)
		s.hangUp()
	}
}

// Lost says that a connection has ended.
func (s *Session) Lost(conn Conn) {
	if conn == s.conn {
		s.hangUp()
		s.setStatus(Reconnecting)
	}
}

func (s *Session) hangUp() {
	if s.conn != nil {
		s.conn.Close()
		s.conn = nil
		s.Detach()
	}
}

// Leave gives the seat up, after the commands already sent.
func (s *Session) Leave(now time.Duration) {
	if s.Status != Closed && s.leaveBy == 0 {
		s.leaveBy = now + leavePatience
		s.Model.Leave(now)
	}
}

// Leaving says whether Leave was called.
func (s *Session) Leaving() bool { return s.leaveBy != 0 }

// Close ends the session here. The server is not told.
func (s *Session) Close(code, message string) {
	s.end(code, message)
	s.hangUp()
}

func (s *Session) end(code, message string) {
	if s.Status != Closed {
		s.Release() // first, since it has guesses to withdraw
	}
	if s.Status != Closed {
		s.Ending = &seats.Refusal{Code: code, Message: message}
		s.setStatus(Closed)
	}
}

func (s *Session) setStatus(status Status) {
	if s.Status == status || s.Status == Closed {
		return
	}
	s.Status = status
	news := struct{ Status, Code, Message string }{Status: string(status)}
	if s.Ending != nil {
		news.Code, news.Message = s.Ending.Code, s.Ending.Message
	}
	s.announce(StatusEvent, news)
}

func (s *Session) announce(eventType string, news any) {
	data, err := room.DataOf(news)
	if err != nil {
		panic(err) // the news is this package's own plain data
	}
	s.events = append(s.events, netcode.Event{Type: eventType, Data: data})
	s.waitingBytes += len(data) + eventOverhead
}

// TakeEvents appends the events that have arrived since the last call. They wait
// for a new round's world, so that whoever hears of the restart can draw it.
func (s *Session) TakeEvents(events []netcode.Event) []netcode.Event {
	if s.AwaitsWorld() && s.Status != Closed {
		return events
	}
	events = append(events, s.events...)
	clear(s.events)
	s.events, s.waitingBytes = s.events[:0], 0
	return events
}

// listener is a Session as its client's listener.
type listener Session

func (l *listener) Event(event netcode.Event) {
	if s := (*Session)(l); s.Status != Closed {
		s.events = append(s.events, event)
		if s.waitingBytes += len(event.Data) + eventOverhead; s.waitingBytes > maxWaitingBytes {
			s.end(netcode.CodeBacklog, "16 MiB of events were waiting for a call to Frame")
		}
	}
}

func (l *listener) Players(players []netcode.Player) {
	if s := (*Session)(l); s.Status != Closed {
		s.Roster = players
		s.announce(PlayersEvent, players)
	}
}

func (l *listener) Ended(ending netcode.Ending) { (*Session)(l).end(ending.Code, ending.Message) }
