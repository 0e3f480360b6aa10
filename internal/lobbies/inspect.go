package lobbies

import (
	"cmp"
	"crypto/subtle"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

// maxDismissed is how many dismissed peers a lobby knows again by their tokens.
const maxDismissed = relay.MaxCapacity

type dismissal struct {
	token  string
	reason relay.Reason
}

// Peer is a seat as an operator sees it.
type Peer struct {
	ID      int
	Account string
	// Ping and Loss are known only where the server hosts, and so is a Name that it does not vouch for.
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
		p := Peer{ID: s.ID, Account: s.Account, Name: s.Name, Hosts: s == l.arbiter.host, Away: s.line == nil || s.line.closed || now-s.heardAt >= relay.SearchAfter}
		if s.line != nil && s.line.guest != nil {
			p.Name, p.Ping, p.Loss = s.line.guest.Describe()
			p.Name = cmp.Or(p.Name, s.Name)
		}
		peers = append(peers, p)
	}
	return peers
}

// Kick frees a seat, at an operator's word.
func (l *Lobby) Kick(now time.Duration, id int) (found bool) {
	return l.dismiss(now, id, relay.ReasonRevoked)
}

// Supersede frees a seat whose account has been given another.
func (l *Lobby) Supersede(now time.Duration, id int) { l.dismiss(now, id, relay.ReasonSuperseded) }

// A peer who misses the goodbye, or gets none as a player hosts, is told when they resume.
func (l *Lobby) dismiss(now time.Duration, id int, reason relay.Reason) (found bool) {
	slot := slices.IndexFunc(l.seats, func(s *Seat) bool { return s != nil && s.ID == id })
	if slot < 0 {
		return false
	}
	l.dismissed = append(l.dismissed[max(0, len(l.dismissed)+1-maxDismissed):], dismissal{l.seats[slot].token, reason})
	l.arbiter.noteLeaver(id)
	l.free(now, l.seats[slot], reason)
	return true
}

// whyDismissed is nil for any other token.
func (l *Lobby) whyDismissed(token string) *seats.Refusal {
	switch i := slices.IndexFunc(l.dismissed, func(d dismissal) bool { return subtle.ConstantTimeCompare([]byte(d.token), []byte(token)) == 1 }); {
	case i < 0:
		return nil
	case l.dismissed[i].reason == relay.ReasonRevoked:
		return seats.Refuse(relay.ReasonRevoked.String(), "an operator removed this player")
	}
	return seats.Refuse(relay.ReasonSuperseded.String(), "%s", seats.SecondLogin.Message)
}
