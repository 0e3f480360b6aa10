package server

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/ring"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

const (
	// A lobby's code is one of the numbers of ten digits.
	firstCode, codeCount = 1_000_000_000, 9_000_000_000
	ticketLife           = 10 * time.Second
)

// Lobbies says which relay games a server has lobbies for.
type Lobbies struct {
	// Games, if any, are the only namespaces that are served.
	Games []string
}

// foyer is the way into a server's lobbies. The server's lock guards it.
type foyer struct {
	games   []string
	open    map[string]*hostedLobby // by code
	tickets map[transport.Ticket]lobbyTicket
	issued  ring.Queue[transport.Ticket]
	logins  map[string]lobbyLogin // by account
}

type lobbyTicket struct {
	lobby *hostedLobby
	seat  *lobbies.Seat
	until time.Duration
}

// caller is who makes a request of the lobbies.
type caller struct {
	*lobbies.Request
	http *http.Request
	from proxy.Client
	// blocked says that they have guessed too often at another node. drawn is a code that no other node has.
	blocked *seats.Refusal
	drawn   string
	// account and playerName are known once they are vouched for.
	account, playerName string
	// secret says that they were answered about a private lobby in which they had no seat.
	secret bool
}

func (s *Server) offerLobbies(options *Lobbies) error {
	if options != nil {
		for _, game := range options.Games {
			if game == "" || len(game) > relay.MaxDefinition {
				return fmt.Errorf("Lobbies.Games has %.200q; a namespace has 1 to %d bytes", game, relay.MaxDefinition)
			}
		}
		s.foyer = &foyer{games: slices.Clone(options.Games), open: map[string]*hostedLobby{}, tickets: map[transport.Ticket]lobbyTicket{},
			logins: map[string]lobbyLogin{}}
	}
	for name, route := range map[string]func(*caller) (any, *seats.Refusal){"list": s.listLobbies, "create": s.createLobbyOnAnyNode, "join": s.joinLobbyOnAnyNode} {
		s.mux.HandleFunc("OPTIONS /lobbies/"+name, servePreflight)
		s.mux.HandleFunc("POST /lobbies/"+name, func(w http.ResponseWriter, r *http.Request) {
			var body any
			c, refusal := s.callerOf(w, r)
			if refusal == nil {
				body, refusal = route(c)
			}
			if name != "list" {
				s.countAnswer(refusal)
			}
			if refusal != nil {
				refuse(w, refusal)
				return
			}
			answer(w, http.StatusOK, body)
		})
	}
	return nil
}

func (s *Server) callerOf(w http.ResponseWriter, r *http.Request) (*caller, *seats.Refusal) {
	c := &caller{Request: &lobbies.Request{}, http: r, from: proxy.ClientOf(r)}
	if err := readJSON(w, r, c.Request); err != nil {
		return nil, seats.Refuse(seats.CodeBadRequest, "the body must be a request in JSON: %v", err)
	}
	switch refusal := cmp.Or(s.limits.Request(c.from, c.Resume != ""), c.Check()); {
	case refusal != nil:
		return nil, refusal
	case s.foyer == nil:
		return nil, seats.Refuse(seats.CodeUnknownGame, "this server has no lobbies")
	case len(s.foyer.games) > 0 && !slices.Contains(s.foyer.games, c.Name):
		return nil, seats.Refuse(seats.CodeUnknownGame, "this server has no lobbies for the game %q", c.Name)
	}
	return c, nil
}

func (s *Server) listLobbies(c *caller) (any, *seats.Refusal) {
	after, err := strconv.ParseInt(c.After, 36, 64)
	if c.After != "" && err != nil {
		return nil, seats.Refuse(seats.CodeBadRequest, "after is %.64q; it must be the next of an earlier page", c.After)
	}
	entries, more := s.page(c.http.Context(), pageQuery{Kind: directory.Lobby, Game: c.Name, After: after, Limit: *c.Limit})
	page := lobbies.Page{Lobbies: make([]lobbies.Listing, len(entries))}
	for i, e := range entries {
		var terms lobbies.Terms
		_ = json.Unmarshal(e.Details, &terms) // createLobby wrote them
		page.Lobbies[i] = terms.Listing(e.Code, e.Players, c.Request)
	}
	if more {
		page.Next = strconv.FormatInt(entries[len(entries)-1].Opened, 36)
	}
	return page, nil
}

func (s *Server) vouchFor(c *caller) *seats.Refusal {
	if s.authenticate == nil {
		return nil
	}
	identity, refusal := s.ask(c.http, c.Auth)
	if refusal == nil && (len(identity.Name) > relay.MaxName || !utf8.ValidString(identity.Name)) {
		s.log.Error("Authenticate gave an identity that cannot be used", "error",
			fmt.Sprintf("its Name is %d bytes long; it must be UTF-8 of up to %d", len(identity.Name), relay.MaxName))
		return noIdentity()
	}
	c.account, c.playerName = identity.UID, identity.Name
	return refusal
}

func (s *Server) createLobby(c *caller) (any, *seats.Refusal) {
	terms := c.Terms()
	if refusal := terms.Mismatch(c.Request); refusal != nil {
		return nil, refusal
	}
	if refusal := s.vouchFor(c); refusal != nil {
		return nil, refusal
	}
	h, grant, refusal := s.openLobby(c, terms)
	if refusal != nil {
		return nil, refusal
	}
	s.signIn(c, h, grant)
	return grant, nil
}

func (s *Server) openLobby(c *caller, terms lobbies.Terms) (h *hostedLobby, grant lobbies.Grant, refusal *seats.Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock()
	if refusal := s.noSpace(); refusal != nil {
		return nil, grant, refusal
	}
	if refusal := s.limits.Room(c.from); refusal != nil {
		return nil, grant, refusal
	}
	entry := directory.Entry{Kind: directory.Lobby, Game: terms.Name, Opened: time.Now().UnixMicro(), Unlisted: c.Private, Players: 1, Capacity: terms.Capacity}
	entry.Details, _ = json.Marshal(terms) // it is plain data
	for entry.Code == "" || !s.directory.Claim(entry) {
		entry.ID, entry.Code, c.drawn = newID(), cmp.Or(c.drawn, newLobbyCode()), ""
	}
	core, err := lobbies.NewLobby(now, entry.Code, terms, rand.Reader)
	if err != nil {
		s.directory.Release(directory.Lobby, entry.ID)
		return nil, grant, seats.Refuse(seats.CodeBadRequest, "%v", err)
	}
	seat, grant, refusal := s.seatCounted(now, core, c)
	if refusal != nil { // a neighbour has just taken the address's last seat
		s.directory.Release(directory.Lobby, entry.ID)
		return nil, grant, refusal
	}
	h = s.hostLobby(entry, core)
	return h, s.issue(h, seat, grant), nil
}

func (c *caller) ownAddr() netip.Addr {
	if c.from.Proxied {
		return netip.Addr{}
	}
	return c.from.Addr
}

func (s *Server) joinLobby(c *caller) (any, *seats.Refusal) {
	code := c.digits()
	unknown := seats.Refuse(lobbies.CodeUnknownLobby, "there is no lobby with the code %.32q; it may have ended", c.Code)
	s.mu.Lock()
	h, closing := s.foyer.open[code], s.closing
	// Whoever has guessed too often must not learn of a right guess either. A listed code is no secret.
	blocked := cmp.Or(c.blocked, s.limits.Guess(c.from, h == nil))
	s.mu.Unlock()
	resumes := false
	if h != nil && c.Resume != "" {
		h.loop.call(func() { resumes = h.core.Held(c.Resume) != nil })
	}
	c.secret = h != nil && h.unlisted && !resumes
	switch {
	case closing:
		return nil, seats.Refuse(seats.CodeUnavailable, "the server is shutting down")
	case resumes:
	case blocked != nil && (h == nil || h.unlisted):
		return nil, blocked
	case h == nil:
		return nil, unknown
	default:
		if refusal := s.vouchFor(c); refusal != nil {
			return nil, refusal
		}
	}
	var seat *lobbies.Seat
	var grant lobbies.Grant
	refusal := unknown
	h.loop.call(func() {
		if h.players > 0 {
			seat, grant, refusal = s.seatCounted(h.loop.now, h.core, c)
			if refusal != nil && refusal.Code == relay.ReasonFull.String() && h.makeWayFor(c.account) {
				seat, grant, refusal = s.seatCounted(h.loop.now, h.core, c)
			}
			h.recount()
		}
	})
	if refusal != nil {
		return nil, refusal
	}
	s.signIn(c, h, grant)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.issue(h, seat, grant), nil
}

// issue adds the way in to a grant. The caller holds the lock.
func (s *Server) issue(h *hostedLobby, seat *lobbies.Seat, grant lobbies.Grant) lobbies.Grant {
	f, now := s.foyer, s.clock()
	for f.issued.Len() > 0 && f.tickets[*f.issued.At(0)].until <= now {
		delete(f.tickets, *f.issued.At(0))
		f.issued.Drop(1)
	}
	var ticket transport.Ticket
	_, _ = rand.Read(ticket[:]) // it never fails
	f.tickets[ticket] = lobbyTicket{h, seat, now + ticketLife}
	f.issued.Push(ticket)
	grant.Ticket, grant.WebSocket, grant.WebTransport = base64.RawURLEncoding.EncodeToString(ticket[:]), "../connect", s.webTransportGrant()
	if s.udp != nil {
		grant.UDP = &seats.UDP{Port: s.udp.Port(), Key: s.udp.PublicKey()}
	}
	return grant
}

// admitToLobby redeems a ticket that is no room's. The caller holds the lock.
func (s *Server) admitToLobby(ticket transport.Ticket) (int, func(transport.Conn) transport.Receiver, bool) {
	if s.foyer == nil || s.foyer.tickets[ticket].until <= s.clock() {
		return 0, nil, false
	}
	t := s.foyer.tickets[ticket]
	delete(s.foyer.tickets, ticket)
	l := t.lobby.loop
	open := func(conn transport.Conn) transport.Receiver {
		return lobbyLine{l, t.lobby.core.Open(l.now, t.seat, conn)}
	}
	return l.id, func(conn transport.Conn) transport.Receiver {
		if s.network.Load() != nil {
			return l.simulate(conn, open)
		}
		return open(conn)
	}, true
}
