// Package match is one running room with its players' connections. The server
// and roomtest both drive it, the one in real time and the other in virtual time.
//
// Each tick its owner calls Begin, Step and Finish. Step is the only call that
// runs the game, and shares nothing with the others. So while a step is slow,
// another goroutine may go on receiving packets and calling Idle.
package match

import (
	"slices"
	"time"

	"github.com/sametick/sametick/internal/backstage"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/netcode/rollback"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/room"
)

// linger is how long an ended seat waits for its client to hear why, and the
// events before that.
const linger = seats.GiveUpAfter

// Owner is what a match needs of whoever drives it. K names a seat.
type Owner[K comparable] interface {
	// Now is the time at which a connection that is being opened arrived.
	Now() time.Duration
	// Left says that a seat's player has left the room, why, and what became of what they sent.
	Left(seat K, id, code string, counts netcode.Diagnostics)
	// Released says that a seat is done with, and why it ended.
	Released(seat K, why *seats.Refusal)
}

// Match is a room, its host and its connections.
type Match[K comparable] struct {
	// Script is the hash of the code that SDK clients fetch under rollback, if the game has any.
	Script string

	owner    Owner[K]
	room     *room.Room
	config   room.Config // and listing, as of the last step that finished
	listing  room.Listing
	host     host
	add      func(room.Join) *netcode.Seat
	rollback *rollback.Host // the host, under that model
	members  []*member[K]
	inbox    inbox[K]
	warm     warm.Set
	joined   int

	recorder Recorder // usually nil
	messages []room.Message
	frame    *room.Frame
	outcome  *room.Outcome
	closing  bool
	ending   *seats.Refusal // once the room steps no more
}

// member is a seat that has had a connection.
type member[K comparable] struct {
	seat     K
	peer     *netcode.Seat
	presence seats.Presence
	conn     *connection[K] // nil while there is none
	ended    bool
	endedAt  time.Duration
}

// New starts a match. Start is where its counters begin: 0, except to test their wrap.
func New[K comparable](owner Owner[K], game room.Game, header room.Header, start int) (*Match[K], error) {
	recorded, isRecorded := game.(Recorded)
	if isRecorded {
		game = recorded.Game
	}
	r, err := room.New(game, header)
	if err != nil {
		return nil, err
	}
	if err := backstage.Of(r).CheckSync(); err != nil {
		r.Release()
		return nil, err
	}
	if isRecorded {
		recorded.Recorder.Opened(r, header)
	}
	m := &Match[K]{owner: owner, room: r, recorder: recorded.Recorder, config: r.Config(), listing: r.Listing(), inbox: newInbox[K]()}
	m.startHost(header, start)
	return m, nil
}

// Room is the room itself. It must not be used during Step.
func (m *Match[K]) Room() *room.Room { return m.room }

// Config is the room's.
func (m *Match[K]) Config() room.Config { return m.config }

// Terms are what the room asks of those who join it.
func (m *Match[K]) Terms() seats.Terms {
	c := &m.config
	return seats.Terms{
		MaxPlayers: c.MaxPlayers, MaxSpectators: max(0, c.MaxSpectators), Locked: m.listing.Locked,
		ReconnectSeconds: max(0, c.ReconnectSeconds), Version: c.Version, Sync: c.Sync, Script: m.Script,
	}
}

// Metadata is what the game says of the room. It is replaced, never written to.
func (m *Match[K]) Metadata() room.Data { return m.listing.Metadata }

// Each visits the seats that have not ended.
func (m *Match[K]) Each(visit func(seat K, player netcode.Player, counts netcode.Diagnostics)) {
	for _, mb := range m.members {
		if _, ended, _ := mb.peer.Ended(); !ended {
			visit(mb.seat, mb.peer.Player, mb.peer.Counts)
		}
	}
}

// BadPackets counts what its clients sent that could not be read.
func (m *Match[K]) BadPackets() int { return m.host.Unreadable() }

// Link says what a new connection is to its seat.
type Link struct {
	// Fresh is for a client that has no link to go on with.
	Fresh bool
	// Lossy is for a pipe that loses packets as a matter of course.
	Lossy bool
}

// Open gives a seat a connection, in place of any that it has. The first one seats the player.
func (m *Match[K]) Open(seat K, join room.Join, conn transport.Conn, link Link) transport.Receiver {
	i := slices.IndexFunc(m.members, func(mb *member[K]) bool { return mb.seat == seat })
	if i < 0 {
		m.joined++
		join.ID, i = netcode.PlayerID(m.joined), len(m.members)
		grace := time.Duration(m.Terms().ReconnectSeconds) * time.Second
		m.members = append(m.members, &member[K]{seat: seat, peer: m.add(join), presence: seats.Presence{Grace: grace}})
	}
	mb := m.members[i]
	m.inbox.deliver(m.owner.Now())
	mb.disconnect(m.owner.Now())
	mb.conn = &connection[K]{Conn: conn, inbox: &m.inbox, member: mb}
	mb.presence.Connected()
	mb.peer.Attach(m.owner.Now(), mb.conn, link.Fresh, link.Lossy)
	if m.ending != nil {
		m.host.End(m.ending.Code, m.ending.Message)
	}
	return mb.conn
}

func (mb *member[K]) disconnect(now time.Duration) {
	if mb.conn != nil {
		mb.conn.Close()
		mb.conn = nil
		mb.peer.Detach()
		mb.presence.Lost(now)
	}
}

// Begin builds the next frame, and says whether the room still steps.
func (m *Match[K]) Begin(now time.Duration) bool {
	m.watch(now)
	if m.ending != nil {
		return false
	}
	m.frame = m.host.Frame(now)
	m.frame.Close, m.frame.Messages, m.messages = m.closing, m.messages, nil
	return true
}

// Step runs the game for the frame of the last Begin, and returns what Finish will send.
func (m *Match[K]) Step() *room.Outcome {
	if m.outcome = m.room.Step(m.frame); m.recorder != nil {
		m.recorder.Stepped(m.room, m.frame, m.outcome)
	}
	return m.outcome
}

// Finish sends what the last Step gave, and returns it. If the match was aborted
// in the meantime it returns nil.
func (m *Match[K]) Finish(now time.Duration) *room.Outcome {
	if m.ending != nil {
		return nil
	}
	m.config, m.listing = m.room.Config(), m.room.Listing()
	m.publish()
	if m.outcome.Closed {
		m.Abort(string(room.Closing), "the room has closed")
	}
	m.host.Flush(now)
	m.noteWarm()
	return m.outcome
}

// Idle keeps the links going through a tick in which the room does not step.
func (m *Match[K]) Idle(now time.Duration) {
	m.watch(now)
	m.host.Flush(now)
}

// watch takes what has arrived, applies the timeouts, and lets go of the seats that are done with.
func (m *Match[K]) watch(now time.Duration) {
	m.warm.Fetch()
	m.inbox.deliver(now)
	m.members = slices.DeleteFunc(m.members, func(mb *member[K]) bool {
		silence := mb.peer.Silence(now)
		if mb.presence.GivesUp(silence) {
			mb.disconnect(now)
		}
		if mb.peer.Away = mb.presence.Away(silence); mb.presence.Forfeit(now) {
			mb.peer.Leave(room.Dropped, "the connection did not come back in time")
		}
		ending, ended, told := mb.peer.Ended()
		if ended && !mb.ended {
			mb.ended, mb.endedAt = true, now
			m.owner.Left(mb.seat, mb.peer.Join.ID, ending.Code, mb.peer.Counts)
		}
		// A client that asked to leave needs no answer once it has hung up.
		hungUp := mb.conn == nil && ending.Code == string(room.Left)
		if !ended || !told && !hungUp && !mb.presence.Forfeit(now) && now-mb.endedAt < linger {
			return false
		}
		mb.disconnect(now)
		m.host.Remove(mb.peer)
		m.owner.Released(mb.seat, &seats.Refusal{Code: ending.Code, Message: ending.Message})
		return true
	})
}

// Close makes the next tick the room's last.
func (m *Match[K]) Close() { m.closing = true }

// Dismiss takes a seat's player out of the room with the next tick.
func (m *Match[K]) Dismiss(seat K, reason room.LeaveReason, message string) {
	for _, mb := range m.members {
		if mb.seat == seat {
			mb.peer.Leave(reason, message)
		}
	}
}

// Abort ends every seat without the game, which may be stuck in a step.
func (m *Match[K]) Abort(code, message string) {
	if m.ending == nil {
		m.ending = &seats.Refusal{Code: code, Message: message}
		m.host.End(code, message)
	}
}

// Ending is why the room steps no more, or nil while it does.
func (m *Match[K]) Ending() *seats.Refusal { return m.ending }

// Done says that the room has closed, and its last players have been let go.
func (m *Match[K]) Done() bool { return m.ending != nil && len(m.members) == 0 }

// Disconnect closes every connection now.
func (m *Match[K]) Disconnect(now time.Duration) {
	for _, mb := range m.members {
		mb.disconnect(now)
	}
}
