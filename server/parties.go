package server

import (
	"strconv"
	"time"

	"github.com/sametick/sametick/internal/seats"
)

// partyLife is how long seats are kept for a party, from its first member's join.
const partyLife = 15 * time.Second

// party is seats that a room keeps for players who have yet to ask. The server's lock guards it.
type party struct {
	awaited int
	until   time.Duration
	// matchmade says that its name alone leads to the room.
	matchmade bool
}

// partyName is "" for one who comes alone.
func (a *applicant) partyName() string {
	if a.Party == nil {
		return ""
	}
	return "party:" + strconv.Quote(a.game.Name) + a.Party.Key
}

// termsFor takes away the seats that are kept for others, and those that a new party will need.
func (r *hosted) termsFor(a *applicant, terms seats.Terms) seats.Terms {
	own := r.parties[a.partyName()]
	for _, p := range r.parties {
		terms.MaxPlayers -= p.awaited
	}
	if own != nil {
		terms.MaxPlayers++
	} else if a.Party != nil {
		terms.MaxPlayers -= a.Party.Size - 1
	}
	return terms
}

// seatInParty notes that an applicant has their seat.
func (r *hosted) seatInParty(a *applicant) {
	if a.Party == nil {
		return
	}
	s, name := r.server, a.partyName()
	p := r.parties[name]
	if p == nil {
		p = &party{awaited: a.Party.Size, until: s.clock() + partyLife, matchmade: a.Room == "" && a.key.name == ""}
		if r.parties == nil {
			r.parties = map[string]*party{}
		}
		if r.parties[name] = p; p.matchmade {
			s.parties[name] = r
			s.cluster.Hold(name)
		}
	}
	p.awaited--
	r.endParties(func(p *party) bool { return p.awaited == 0 })
}

func (r *hosted) endParties(over func(*party) bool) {
	for name, p := range r.parties {
		if !over(p) {
			continue
		}
		if delete(r.parties, name); p.matchmade {
			delete(r.server.parties, name)
			r.server.cluster.Drop(name)
		}
	}
}
