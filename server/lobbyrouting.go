package server

import (
	"context"
	"crypto/rand"
	"math/big"
	"net/http"
	"strconv"
	"strings"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/seats"
)

// lobbyErrand is a caller, with what Authenticate may read of their request.
type lobbyErrand struct {
	Create          bool
	Request         *lobbies.Request
	Client          proxy.Client
	Blocked         *seats.Refusal
	Header          http.Header
	Host, URL, From string
}

func (c *caller) errand(create bool) *errand {
	r := c.http
	return &errand{Lobby: &lobbyErrand{create, c.Request, c.from, c.blocked, r.Header, r.Host, r.URL.RequestURI(), r.RemoteAddr}}
}

func (c *caller) digits() string { return strings.NewReplacer(" ", "", "-", "").Replace(c.Code) }

func newLobbyCode() string {
	n, _ := rand.Int(rand.Reader, big.NewInt(codeCount)) // it never fails
	return strconv.FormatInt(firstCode+n.Int64(), 10)
}

func (o outcome) ofLobby() (any, *seats.Refusal) { return o.LobbyGrant, o.Verdict.Refusal }

func (s *Server) createLobbyOnAnyNode(c *caller) (any, *seats.Refusal) {
	if s.cluster == nil {
		return s.createLobby(c)
	}
	ctx, cancel := context.WithTimeout(c.http.Context(), errandTime)
	defer cancel()
	return s.sendToLeastLoaded(ctx, directory.Lobby, c.Name, c.errand(true)).ofLobby()
}

func (s *Server) joinLobbyOnAnyNode(c *caller) (any, *seats.Refusal) {
	if s.cluster == nil {
		return s.joinLobby(c)
	}
	ctx, cancel := context.WithTimeout(c.http.Context(), errandTime)
	defer cancel()
	c.blocked = s.limits.Guess(c.from, false)
	switch o, doubt := s.sendEach(ctx, s.cluster.Locate(ctx, lobbyName(c.digits())), c.errand(false)); {
	case doubt != nil:
		return nil, nodeSilent().Refusal
	case o.LobbyGrant != nil || o.Verdict.given():
		if blocked := s.limits.Guess(c.from, false); blocked != nil && o.Secret { // guesses may have raced
			return nil, blocked
		}
		return o.ofLobby()
	}
	return s.joinLobby(c) // which counts the wrong guess
}

// runLobby gives no answer about a lobby that is not here.
func (s *Server) runLobby(ctx context.Context, e *lobbyErrand) (o outcome) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, nil)
	if err != nil || s.foyer == nil {
		return o
	}
	r.Header, r.Host, r.RemoteAddr = e.Header, e.Host, e.From
	c, route := &caller{Request: e.Request, http: r, from: e.Client, blocked: e.Blocked}, s.joinLobby
	if e.Create {
		for route = s.createLobby; c.drawn == "" || !s.cluster.Claim(ctx, lobbyName(c.drawn)); {
			c.drawn = newLobbyCode()
		}
		defer s.cluster.Drop(lobbyName(c.drawn))
	} else if !s.hasLobby(c.digits()) {
		return o
	}
	body, refusal := route(c)
	if grant, ok := body.(lobbies.Grant); ok {
		s.atThisNode(&grant.WebSocket, grant.UDP, grant.WebTransport)
		grant.Nodes = s.resumeAddresses(s.nodesFor(directory.Lobby, c.Name), "/lobbies/join")
		o.LobbyGrant = &grant
	}
	o.Verdict.Refusal, o.Secret = refusal, c.secret
	return o
}

func (s *Server) hasLobby(code string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.foyer.open[code] != nil
}
