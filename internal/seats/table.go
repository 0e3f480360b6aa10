package seats

import (
	"cmp"
	"encoding/base64"
	"io"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/room"
)

const (
	// ticketLife is how long a ticket is good for, and a seat is held for a first connection.
	ticketLife = 10 * time.Second
	// maxTickets is how many a seat may have out. A new one voids the oldest.
	maxTickets = 4
	// An ended seat can say why for this long, and this many are remembered.
	endingLife = 5 * time.Minute
	maxEndings = 1 << 14
)

// Table is a server's seats, in rooms of any type R. Its user does the locking.
type Table[R comparable] struct {
	// Prefix starts each resume token.
	Prefix string
	// OnAccount, if set, hears when an account gets a seat for a player, and when it has none any more.
	OnAccount func(uid string, seated bool)

	accounts map[string]*Seat[R]
	secrets  io.Reader
	byToken  map[string]*Seat[R]
	tickets  map[transport.Ticket]Claim[R]
	taken    map[section[R]]int
	known    map[R]int            // seats not yet released, the vacated among them
	waiting  ring.Queue[*Seat[R]] // for their first connection, oldest first
	endings  map[string]*Refusal  // by token
	ended    ring.Queue[endedSeat]
}

// section is a room's seats for players, or those for spectators.
type section[R comparable] struct {
	room       R
	spectators bool
}

type endedSeat struct {
	token string
	at    time.Duration
}

// Seat is one player's place in a room.
type Seat[R comparable] struct {
	Room R
	// Join says who holds it. The room gives them their id.
	Join room.Join

	vacating   func()
	terms      Terms
	token      string
	tickets    []transport.Ticket
	reservedAt time.Duration
	// Links are numbered as they are granted. The highest that has connected holds the seat.
	granted, connected int
	vacated, released  bool
}

func (s *Seat[R]) section() section[R] { return section[R]{s.Room, s.Join.Spectator} }

// Claim is a redeemed ticket.
type Claim[R comparable] struct {
	Seat     *Seat[R]
	link     int
	issuedAt time.Duration
}

// NewTable returns an empty table. Reading its secrets must never fail.
func NewTable[R comparable](secrets io.Reader) *Table[R] {
	return &Table[R]{
		secrets: secrets, byToken: map[string]*Seat[R]{}, tickets: map[transport.Ticket]Claim[R]{},
		taken: map[section[R]]int{}, known: map[R]int{}, endings: map[string]*Refusal{}, accounts: map[string]*Seat[R]{},
	}
}

func (t *Table[R]) secret() (raw transport.Ticket, text string) {
	if _, err := io.ReadFull(t.secrets, raw[:]); err != nil {
		panic(err)
	}
	return raw, base64.RawURLEncoding.EncodeToString(raw[:])
}

// Taken is how many of a room's seats for players are held or promised.
func (t *Table[R]) Taken(now time.Duration, in R) int {
	t.expire(now)
	return t.taken[section[R]{room: in}]
}

// Closed says why a room has no seat for a player, or for a spectator. It is nil if there is one.
func (t *Table[R]) Closed(now time.Duration, in R, terms Terms, spectator bool) *Refusal {
	t.expire(now)
	switch taken := t.taken[section[R]{in, spectator}]; {
	case spectator && terms.MaxSpectators <= 0:
		return &Refusal{CodeRoomFull, "the game's config lets no spectators watch this room"}
	case spectator && taken >= terms.MaxSpectators:
		return &Refusal{CodeRoomFull, "the room has no place for another spectator"}
	case !spectator && terms.Locked:
		return &Refusal{CodeRoomLocked, "the room is locked"}
	case !spectator && taken >= terms.MaxPlayers:
		return &Refusal{CodeRoomFull, "all the seats of the room are taken"}
	}
	return nil
}

// Reserve promises a seat in a room, if its terms allow. A guest is given an id.
func (t *Table[R]) Reserve(now time.Duration, in R, terms Terms, request *Request, join room.Join) (Grant, *Refusal) {
	if refusal := cmp.Or(terms.Admits(request), t.Closed(now, in, terms, join.Spectator)); refusal != nil {
		return Grant{}, refusal
	}
	seat := &Seat[R]{Room: in, Join: join, terms: terms, reservedAt: now, granted: 1}
	t.issueToken(seat)
	if _, uid := t.secret(); join.Guest {
		seat.Join.UID = GuestPrefix + uid
	}
	t.enroll(seat)
	t.taken[seat.section()]++
	t.known[in]++
	t.waiting.Push(seat)
	return t.grant(now, seat, 1), nil
}

func (t *Table[R]) issueToken(seat *Seat[R]) {
	_, secret := t.secret()
	seat.token = t.Prefix + secret
	t.byToken[seat.token] = seat
}

// OnVacate has a function called when the seat that was just granted is vacated.
func (t *Table[R]) OnVacate(grant Grant, vacating func()) {
	t.byToken[grant.Resume].vacating = vacating
}

// Resume grants another connection to the seat of a token: for the link that the
// client still has, or for a new one if that is 0. A wrong token changes nothing.
func (t *Table[R]) Resume(now time.Duration, request *Request) (Grant, *Refusal) {
	t.expire(now)
	token, link := request.Resume, request.Link
	seat := t.byToken[token]
	switch {
	case seat == nil && t.endings[token] != nil:
		return Grant{}, t.endings[token]
	case seat == nil || link < 0 || link > seat.granted:
		return Grant{}, Refuse(CodeUnknownSeat, "this server holds no such seat; join afresh")
	case seat.terms.Admits(request) != nil:
		return Grant{}, seat.terms.Admits(request)
	case link == 0:
		seat.granted++
		link = seat.granted
	case link < seat.connected:
		return Grant{}, Refuse(CodeSuperseded, "the seat was resumed somewhere else")
	}
	return t.grant(now, seat, link), nil
}

func (t *Table[R]) grant(now time.Duration, seat *Seat[R], link int) Grant {
	if len(seat.tickets) == maxTickets {
		delete(t.tickets, seat.tickets[0])
		seat.tickets = slices.Delete(seat.tickets, 0, 1)
	}
	ticket, text := t.secret()
	t.tickets[ticket], seat.tickets = Claim[R]{seat, link, now}, append(seat.tickets, ticket)
	grant := Grant{Ticket: text, Resume: seat.token, Link: link, ReconnectSeconds: seat.terms.ReconnectSeconds, Sync: seat.terms.Sync}
	if hash := seat.terms.Script; hash != "" {
		grant.Script = &Script{URL: "script/" + hash, Hash: hash}
	}
	return grant
}

// Redeem spends a ticket.
func (t *Table[R]) Redeem(now time.Duration, ticket transport.Ticket) (Claim[R], bool) {
	claim, ok := t.tickets[ticket]
	delete(t.tickets, ticket)
	return claim, ok && now-claim.issuedAt <= ticketLife
}

// Open says that a claim's connection is up. It answers whether the connection
// may take the seat, and whether it starts a new link.
func (t *Table[R]) Open(claim Claim[R]) (ok, fresh bool) {
	seat := claim.Seat
	if seat.released || claim.link < seat.connected {
		return false, false
	}
	fresh, seat.connected = claim.link > seat.connected, claim.link
	return true, fresh
}

// Vacate makes room for another player, while the seat can still be resumed to
// hear how it ended.
func (t *Table[R]) Vacate(seat *Seat[R]) {
	if seat.vacated {
		return
	}
	if seat.vacated = true; seat.vacating != nil {
		seat.vacating()
	}
	t.strike(seat)
	if t.taken[seat.section()]--; t.taken[seat.section()] == 0 {
		delete(t.taken, seat.section())
	}
}

// Release frees a seat. For a while, its token is answered with the reason.
func (t *Table[R]) Release(now time.Duration, seat *Seat[R], why *Refusal) {
	if seat.released {
		return
	}
	seat.released = true
	if t.known[seat.Room]--; t.known[seat.Room] == 0 {
		delete(t.known, seat.Room)
	}
	t.Vacate(seat)
	t.void(now, seat, why)
}

// void ends a seat's token and its tickets.
func (t *Table[R]) void(now time.Duration, seat *Seat[R], why *Refusal) {
	delete(t.byToken, seat.token)
	for _, ticket := range seat.tickets {
		delete(t.tickets, ticket)
	}
	if t.ended.Len() == maxEndings {
		t.forgetOldestEnding()
	}
	t.endings[seat.token] = why
	t.ended.Push(endedSeat{seat.token, now})
}

// ReleaseRoom frees every seat that is left in a room.
func (t *Table[R]) ReleaseRoom(now time.Duration, in R, why *Refusal) {
	if t.known[in] == 0 {
		return
	}
	for _, seat := range t.byToken {
		if seat.Room == in {
			t.Release(now, seat, why)
		}
	}
}

func (t *Table[R]) forgetOldestEnding() {
	delete(t.endings, t.ended.At(0).token)
	t.ended.Drop(1)
}

func (t *Table[R]) expire(now time.Duration) {
	for t.waiting.Len() > 0 && now-(*t.waiting.At(0)).reservedAt > ticketLife {
		if seat := *t.waiting.At(0); seat.connected == 0 {
			t.Release(now, seat, Refuse(CodeUnknownSeat, "the seat was not taken up in time; join afresh"))
		}
		*t.waiting.At(0) = nil
		t.waiting.Drop(1)
	}
	for t.ended.Len() > 0 && now-t.ended.At(0).at > endingLife {
		t.forgetOldestEnding()
	}
}
