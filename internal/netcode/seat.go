package netcode

import (
	"errors"
	"time"

	"github.com/sametick/sametick/internal/link"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/warm"
	"github.com/sametick/sametick/room"
)

const (
	// maxBacklog is the most that the host holds for a seat on the reliable lane.
	maxBacklog = 1 << 20
	// LaneBacklog is how much of that lane may be waiting before what is streamed waits too.
	LaneBacklog = 32 << 10
	// A room refuses with these words a seat that was promised before its lock. The client gets the join step's code for that.
	lockedOut, codeLocked = "the room is locked", "room_locked"
)

// Diagnostics counts what became of a player's inputs and commands. server.Player describes them.
type Diagnostics struct {
	InputsApplied, InputsNeutral, InputsShed, InputsRefused int
	CommandsRun, CommandsShed, CommandsRefused              int
}

// Peer is a model's part of a seat, which embeds the [Seat].
type Peer interface {
	// Base is that seat.
	Base() *Seat
	// NewLink must call Greet.
	NewLink(now time.Duration, lossy bool)
	// Ending is called just before the client is sent why its seat has ended.
	Ending()
	// Warm adds what the next tick will read.
	Warm(s *warm.Set)
}

// Seat is the host's end of one client, from its join to its ending.
type Seat struct {
	Peer Peer
	Join room.Join
	// Away says that the client is out of touch. It then gets no ticks, and the game is told.
	Away bool
	// Player is what clients know of the player. It is zero for a spectator, and before the join.
	Player Player
	// Counts are over all of the seat's connections.
	Counts Diagnostics
	Conn   Sender // nil while there is none
	Link   *link.Link

	stage      stage
	leave      room.Leave // for the next frame, once set
	leaving    bool       // the client has asked to, after its commands
	ending     Ending
	badPackets *int

	commands                ring.Queue[Command]
	commandBytes            int
	lastCommand, lastQueued int
	limits                  CommandLimits
}

type stage int

const (
	joining stage = iota // to be in the next frame
	seated
	ended // its last messages may still be on their way
)

// Base serves [Peer].
func (s *Seat) Base() *Seat { return s }

// Attach gives the seat a connection. With fresh set, the client has a new link.
func (s *Seat) Attach(now time.Duration, conn Sender, fresh, lossy bool) {
	s.Conn, s.Away = conn, false
	if fresh || s.Link == nil {
		s.Peer.NewLink(now, lossy)
	} else {
		s.Link.Reconnect(now)
	}
	s.Link.SetLossy(lossy)
}

// Greet starts a new link, and fills in the seat's part of the welcome that must be its first message.
func (s *Seat) Greet(now time.Duration, handler link.Handler, w *Welcome, start int, lossy bool) {
	s.Link = link.New(now, handler, link.Options{Period: time.Second / time.Duration(w.TickHz), MaxMessage: 2 * maxCommandData, Start: start})
	w.Player, w.Spectator, w.Lossy, w.Commands = s.Join.ID, s.Join.Spectator, lossy, s.lastCommand
}

// Detach says that the connection is gone. The link waits for the next.
func (s *Seat) Detach() { s.Conn = nil }

// Silence is how long the client has not been heard.
func (s *Seat) Silence(now time.Duration) time.Duration { return s.Link.Silence(now) }

// Receive takes a packet from the client.
func (s *Seat) Receive(now time.Duration, packet []byte) {
	if err := s.Link.Receive(now, packet); errors.Is(err, link.ErrTooLong) {
		s.expel(CodeProtocol, "a command was longer than 4 KiB")
	} else if err != nil {
		*s.badPackets++
	}
}

// Tell puts a message on the reliable lane, or expels a client that is too far behind.
func (s *Seat) Tell(message []byte) {
	switch {
	case s.ending.Code == CodeBacklog: // nothing may follow a message that was left out
	case s.Link.Backlog() > maxBacklog:
		s.expel(CodeBacklog, "more than 1 MiB of events was waiting for your connection")
	default:
		s.Link.Queue(message)
	}
}

// Drain sends whatever the link has due, by way of a buffer for one packet.
func (s *Seat) Drain(now time.Duration, buf []byte) {
	for s.Link.Due(now) {
		packet, _ := s.Link.Send(now, buf, nil)
		s.Conn.Send(packet)
	}
}

// Enter adds the seat's join or leave to a frame, and says whether it has a turn in it.
func (s *Seat) Enter(f *room.Frame) (plays bool) {
	switch {
	case s.stage == ended:
	case s.Join.Spectator && (s.leaving || s.leave.Reason != ""), s.stage == joining && s.leave.Reason == room.Superseded:
		s.Leave(room.Left, "you left the room")
		s.end(string(s.leave.Reason), s.leave.Message)
	case s.stage == seated && s.leave.Reason != "":
		f.Leaves = append(f.Leaves, s.leave)
	default:
		if s.stage == joining {
			f.Joins, s.stage = append(f.Joins, s.Join), seated
		}
		return !s.Join.Spectator
	}
	return false
}

// Seated says that the seat's join has been in a frame, and that it has not ended.
func (s *Seat) Seated() bool { return s.stage == seated }

// Going says that the seat is about to end, or has, so that its messages count no more.
func (s *Seat) Going() bool { return s.leaving || s.leave.Reason != "" || s.stage == ended }

// Leave takes the player out of the room with the next frame.
func (s *Seat) Leave(reason room.LeaveReason, message string) {
	if s.leave.Reason == "" {
		s.leave = room.Leave{Player: s.Join.ID, Reason: reason, Message: message}
	}
}

// expel is Leave for a client that cannot go on, with a code of its own.
func (s *Seat) expel(code, message string) {
	if s.leave.Reason == "" && s.stage != ended {
		s.ending.Code = code
		s.Leave(room.Dropped, message)
	}
}

func (s *Seat) end(code, message string) {
	if s.stage == ended {
		return
	}
	if code == string(room.Refused) && message == lockedOut {
		code = codeLocked
	}
	if s.ending.Code == "" {
		s.ending.Code = code
	}
	s.stage, s.ending.Message = ended, message
	s.Peer.Ending()
	s.Link.Queue(JSONMessage(MessageClose, s.ending))
}

// Ended says whether the player has left the room and why, and whether the client has been told.
func (s *Seat) Ended() (ending Ending, gone, told bool) {
	return s.ending, s.stage == ended, s.stage == ended && s.Link.Backlog() == 0
}
