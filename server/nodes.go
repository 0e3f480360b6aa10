package server

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/cluster"
	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/lobby"
	"github.com/sametick/sametick/room"
)

const (
	// errandTime is longer than a lease, and shorter than a client's patience.
	errandTime = 4500 * time.Millisecond
	// tokenMark parts a resume token's node from its secret.
	tokenMark = "."
)

// Node makes a server one of several, any of which seats a player in the rooms and lobbies of all.
type Node struct {
	// Directory is what they share, such as redis.Open gives. The caller closes it, after the server.
	Directory lobby.Directory
	// URL is the address of this very server, for players and other nodes, such as "https://a.example.com".
	URL string
}

// The names that a node holds in the shared directory:

func roomName(idOrCode string) string { return "room:" + strings.ToUpper(idOrCode) }
func lobbyName(code string) string    { return "lobby:" + code }
func accountName(uid string) string   { return "account:" + uid }

func keyName(game *offer, key roomKey) string {
	return "key:" + strconv.Quote(game.Name) + key.String()
}

func (r *hosted) names() []string {
	names := []string{roomName(r.header.ID), roomName(r.header.Code)}
	if r.key.name != "" {
		names = append(names, keyName(r.game, r.key))
	}
	return names
}

// offerOf is how a node says that it serves a game. A lobby's game may be "", for any.
func offerOf(kind directory.Kind, game string) string { return string(kind) + ":" + game }

func (s *Server) becomeNode(node *Node) error {
	if node == nil {
		return nil
	}
	shared, ok := node.Directory.(directory.Shared)
	if !ok {
		return errors.New("a node needs a directory, from lobby.NewMemory or package lobby/redis")
	}
	host, ok := cluster.HostOf(node.URL)
	if !ok {
		return errors.New("a node needs a URL of its own, such as https://a.example.com")
	}
	var offers []string
	for _, game := range s.games {
		offers = append(offers, offerOf(directory.Room, game.Name))
	}
	if s.foyer != nil {
		for _, game := range s.foyer.games {
			offers = append(offers, offerOf(directory.Lobby, game))
		}
		if len(s.foyer.games) == 0 {
			offers = append(offers, offerOf(directory.Lobby, ""))
		}
	}
	s.host = host
	s.cluster = cluster.New(cluster.Config{Shared: shared, URL: strings.TrimRight(node.URL, "/"), Offers: offers, Load: s.space, Log: s.log})
	s.seats.Prefix = s.cluster.Self().ID + tokenMark
	s.seats.OnAccount = func(uid string, seated bool) {
		if seated {
			s.cluster.Hold(accountName(uid))
		} else {
			s.cluster.Drop(accountName(uid))
		}
	}
	s.mux.Handle("POST /node", cluster.Handler(s.cluster, s.run))
	if err := s.cluster.Start(); err != nil {
		return fmt.Errorf("the nodes' directory is out of reach: %s", err.Error()) // not wrapped, since it is no fault of this server's sockets
	}
	return nil
}

// errand is what one node asks of another, or of itself. It has one of the first five.
type errand struct {
	Join      *joinErrand    `json:",omitempty"`
	Resume    *seats.Request `json:",omitempty"`
	Lobby     *lobbyErrand   `json:",omitempty"`
	Page      *pageQuery     `json:",omitempty"`
	Supersede string         `json:",omitempty"`
	// Placement is set when a new room or lobby was placed on the node.
	Placement string `json:",omitempty"`
}

// outcome answers an errand. That of a node which did not answer is zero.
type outcome struct {
	Verdict    verdict
	LobbyGrant *lobbies.Grant    `json:",omitempty"`
	Entries    []directory.Entry `json:",omitempty"`
	// Elsewhere says that another node has taken the room's key.
	Elsewhere bool
	// Secret says that the answer gives an unlisted lobby's code away.
	Secret bool
}

// joinErrand is an applicant. The node that the client asked has checked their token.
type joinErrand struct {
	Request       seats.Request
	From          proxy.Client
	Game          string
	UID, Name     string
	Key           string
	Vouched       bool
	Data, Options []byte
	// Match asks the node to find or place a room on any node.
	Match bool
}

func (a *applicant) errand() *errand {
	j := &joinErrand{Request: *a.Request, From: a.from, Game: a.game.Name, UID: a.join.UID, Name: a.join.Name,
		Key: a.key.name, Vouched: a.key.vouched, Data: a.join.Data, Options: a.options}
	j.Request.Auth, j.Request.Options = "", nil
	return &errand{Join: j}
}

func (s *Server) applicantOf(j *joinErrand) *applicant {
	a := &applicant{Request: &j.Request, from: j.From, game: s.gameNamed(j.Game), key: roomKey{j.Key, j.Vouched}, options: j.Options,
		join: room.Join{UID: j.UID, Name: j.Name, Guest: j.UID == "", Spectator: j.Request.Spectate, Data: j.Data}}
	if a.game == nil {
		a.game = &offer{Game: Game{Name: j.Game}} // it has no rooms, though a code may lead to one of another game
	}
	a.filter, _ = parseFilter(j.Request.Filter) // the first node has checked it
	return a
}

func (s *Server) isSelf(node directory.Node) bool { return node.ID == s.cluster.Self().ID }

// send has a node run an errand.
func (s *Server) send(ctx context.Context, node directory.Node, e *errand) (o outcome) {
	if s.isSelf(node) {
		return s.run(ctx, e)
	}
	if err := s.cluster.Call(ctx, node, e, &o); err != nil {
		s.unanswered.Do(func() { s.log.Warn("another node did not answer", "node", node.URL, "error", err) })
	}
	return o
}

// sendEach tries the nodes that may hold a name, and says whether the one that does is still in doubt.
func (s *Server) sendEach(ctx context.Context, nodes []directory.Node, e *errand) (o outcome, doubt error) {
	if len(nodes) == 1 && !s.isSelf(nodes[0]) {
		if doubt = s.cluster.Insist(ctx, nodes[0], e, &o); errors.Is(doubt, cluster.ErrGone) {
			doubt = nil
		}
		return o, doubt
	}
	for _, node := range nodes {
		if o = s.send(ctx, node, e); o.Verdict.given() || o.LobbyGrant != nil {
			break
		}
	}
	return o, nil
}

func (s *Server) run(ctx context.Context, e *errand) (o outcome) {
	if e.Placement != "" {
		defer s.cluster.Arrived(e.Placement)
	}
	switch {
	case e.Join != nil && e.Join.Match:
		o.Verdict = s.matchmake(ctx, s.applicantOf(e.Join))
	case e.Join != nil:
		o = s.seatHere(ctx, s.applicantOf(e.Join), e.Placement != "")
	case e.Resume != nil:
		o.Verdict = s.absolute(s.resume(e.Resume))
	case e.Lobby != nil:
		o = s.runLobby(ctx, e.Lobby)
	case e.Page != nil:
		o.Entries = s.ownPage(*e.Page)
	case e.Supersede != "":
		s.supersedeHere(ctx, e.Supersede)
	}
	return o
}

// atThisNode makes a grant's addresses good for a client that asked another node.
func (s *Server) atThisNode(websocket *string, udp *seats.UDP, webTransport *seats.WebTransport) {
	if *websocket = s.cluster.Self().URL + "/connect"; udp != nil {
		udp.Host = s.host
	}
	if webTransport != nil {
		webTransport.Host = s.host
	}
}

// absolute does that for a room's grant, and names some nodes at which to resume.
func (s *Server) absolute(v verdict) verdict {
	g, self := v.Grant, s.cluster.Self()
	if g == nil {
		return v
	}
	if s.atThisNode(&g.WebSocket, g.UDP, g.WebTransport); g.Script != nil {
		g.Script.URL = self.URL + "/" + g.Script.URL
	}
	g.Nodes = s.resumeAddresses(s.cluster.Nodes(), "/join")
	return v
}

// resumeAddresses are those of a route at this node, and then at a few of some others.
func (s *Server) resumeAddresses(nodes []directory.Node, route string) []string {
	const maxNodes = 4
	self := s.cluster.Self()
	addresses := []string{self.URL + route}
	for _, node := range nodes {
		if node.URL != self.URL && len(addresses) < maxNodes {
			addresses = append(addresses, node.URL+route)
		}
	}
	return addresses
}
