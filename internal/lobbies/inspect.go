package lobbies

import (
	"crypto/subtle"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/transport"
)

// maxKicked is how many kicked peers a lobby knows again by their tokens.
const maxKicked = relay.MaxCapacity

// Peer is a seat as an operator sees it.
type Peer struct {
	ID int
	// Name, Ping and Loss are known only where the server hosts.
	Name        string
	Ping        time.Duration
	Loss        float64
	Away, Hosts bool
}

// Terms are what its maker chose.
func (l *Lobby) Terms() Terms { return l.terms }

// Traffic is all that its connections have carried.
func (l *Lobby) Traffic() transport.Traffic { return l.traffic }

// Peers lists the seats by slot.
func (l *Lobby) Peers(now time.Duration) (peers []Peer) {
	for _, s := range l.seats {
		if s == nil {
			continue
		}
		p := Peer{ID: s.ID, Hosts: s == l.arbiter.host, Away: s.line == nil || s.line.closed || now-s.heardAt >= relay.SearchAfter}
		if s.line != nil && s.line.guest != nil {
			p.Name, p.Ping, p.Loss = s.line.guest.Describe()
		}
		peers = append(peers, p)
	}
	return peers
}

// Kick frees a seat. A peer who misses the goodbye, or gets none as a player hosts, is told when they resume.
func (l *Lobby) Kick(now time.Duration, id int) (found bool) {
	slot := slices.IndexFunc(l.seats, func(s *Seat) bool { return s != nil && s.ID == id })
	if slot < 0 {
		return false
	}
	l.kicked = append(l.kicked[max(0, len(l.kicked)+1-maxKicked):], l.seats[slot].token)
	l.arbiter.noteLeaver(id)
	l.free(now, l.seats[slot], relay.ReasonKicked)
	return true
}

func (l *Lobby) wasKicked(token string) bool {
	return slices.ContainsFunc(l.kicked, func(kicked string) bool { return subtle.ConstantTimeCompare([]byte(kicked), []byte(token)) == 1 })
}
