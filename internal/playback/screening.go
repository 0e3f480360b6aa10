package playback

import (
	"time"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/netcode/authority"
	"github.com/sametick/sametick/internal/recording"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/room"
)

// viewerID is one that no recorded player has.
var viewerID = netcode.PlayerID(999_999_999)

// screening shows a replay to one connection, from one tick on. The connection is a
// spectator of a real host, whose room is stepped by the recorded frames.
type screening struct {
	replay *recording.Replay
	host   *authority.Host
	conn   transport.Conn
	viewer *authority.Peer
	// cast are peers with no connection. The host needs one for each recorded player.
	cast map[string]*authority.Peer
	// now stands still during a pause, as the page's clock does.
	now   time.Duration
	ended bool
	// stale says that a seek has left it behind, and its page is about to load again.
	stale bool
}

func newScreening(replay *recording.Replay, header room.Header, conn transport.Conn) *screening {
	s := &screening{replay: replay, host: authority.NewHost(replay.Room.Config(), header, 0), conn: conn, cast: map[string]*authority.Peer{}}
	s.viewer = s.host.Add(room.Join{ID: viewerID, Spectator: true})
	s.viewer.Attach(0, conn, true, false)
	return s
}

func (s *screening) Receive(packet []byte) { s.viewer.Receive(s.now, packet) }

func (s *screening) Closed() { s.ended = true }

// step shows the next tick, and says whether there was one. The tick that closes
// the room is not shown, since the page would cover the last picture with its farewell.
func (s *screening) step(period time.Duration) bool {
	out := s.replay.Step()
	if out == nil || out.Closed {
		return false
	}
	s.replay.Mark()
	s.now += period
	for _, p := range out.Players {
		if s.cast[p.ID] == nil {
			s.cast[p.ID] = s.host.Add(room.Join{ID: p.ID})
			s.cast[p.ID].Attach(s.now, nil, true, false)
		}
	}
	s.host.Frame(s.now) // it seats the new peers
	s.host.Publish(s.replay.Room, out)
	s.host.Flush(s.now)
	for _, leave := range out.Leaves {
		if peer := s.cast[leave.Player]; peer != nil {
			s.host.Remove(peer.Base())
			delete(s.cast, leave.Player)
		}
	}
	return true
}

func (s *screening) end(code, message string) {
	if !s.ended {
		s.ended = true
		s.host.End(code, message)
		s.host.Flush(s.now + time.Second) // time enough for the link to send again
		s.conn.Close()
	}
}
