package server

import (
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/cluster"
	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/seats"
)

// Only a room's own node gives its seats out, so no race between nodes can overfill it.

const keyPause = 20 * time.Millisecond

func nodeSilent() verdict {
	return refused(seats.CodeUnavailable, "the node that has the room did not answer; try again")
}

// seatOnAnyNode finds an applicant a room among all the nodes, or has one opened.
func (s *Server) seatOnAnyNode(ctx context.Context, a *applicant) verdict {
	ctx, cancel := context.WithTimeout(ctx, errandTime)
	defer cancel()
	if a.Room != "" || a.key.name != "" {
		return s.seatByName(ctx, a)
	}
	if a.Party == nil {
		if a.Private {
			return s.sendToLeastLoaded(ctx, directory.Room, a.game.Name, a.errand()).Verdict
		}
		if v := s.seatInAnyOpenRoom(ctx, a); v.given() {
			return v
		}
	}
	if !a.mayOpen() {
		return a.noRoom()
	}
	// Racing joins take their turns at one node: the game's first.
	e := a.errand()
	e.Join.Match = true
	for _, node := range s.nodesFor(directory.Room, a.game.Name) {
		if v := s.send(ctx, node, e).Verdict; v.given() {
			return v
		}
	}
	return nodeSilent()
}

func (s *Server) seatByName(ctx context.Context, a *applicant) verdict {
	name := roomName(a.Room)
	if a.Room == "" {
		name = keyName(a.game, a.key)
	}
	for ctx.Err() == nil {
		o, doubt := s.sendEach(ctx, s.cluster.Locate(ctx, name), a.errand())
		switch {
		case doubt != nil:
			return nodeSilent()
		case o.Verdict.given():
			return o.Verdict
		case !a.mayOpen():
			return a.noRoom()
		}
		if o = s.sendToLeastLoaded(ctx, directory.Room, a.game.Name, a.errand()); !o.Elsewhere {
			return o.Verdict
		}
		time.Sleep(keyPause) // while the key's node opens the room, or frees the key
	}
	return nodeSilent()
}

// seatInAnyOpenRoom asks each node in turn, and first that of the party or the account.
func (s *Server) seatInAnyOpenRoom(ctx context.Context, a *applicant) verdict {
	var first []directory.Node
	if a.Party != nil {
		first = s.cluster.Locate(ctx, a.partyName())
	} else if a.account() != "" {
		first = s.cluster.Locate(ctx, accountName(a.account()))
	}
	asked := map[string]bool{}
	for _, node := range slices.Concat(first, s.nodesFor(directory.Room, a.game.Name)) {
		if asked[node.ID] {
			continue
		}
		asked[node.ID] = true
		if v := s.send(ctx, node, a.errand()).Verdict; v.given() {
			return v
		}
	}
	return verdict{}
}

func (s *Server) matchmake(ctx context.Context, a *applicant) verdict {
	if a.Party != nil { // its members must never pass each other, however long one takes
		turn := &s.partyTurns[crc32.ChecksumIEEE([]byte(a.partyName()))%uint32(len(s.partyTurns))]
		turn.Lock()
		defer turn.Unlock()
	}
	// One that goes out of turn may open a room on another node that then stays half empty.
	defer a.game.matching.take(matchPatience)()
	if v := s.seatInAnyOpenRoom(ctx, a); v.given() {
		return v
	}
	return s.sendToLeastLoaded(ctx, directory.Room, a.game.Name, a.errand()).Verdict
}

func (s *Server) nodesFor(kind directory.Kind, game string) []directory.Node {
	return slices.DeleteFunc(s.cluster.Nodes(), func(node directory.Node) bool {
		return !slices.Contains(node.Offers, offerOf(kind, game)) && !slices.Contains(node.Offers, offerOf(kind, ""))
	})
}

// sendToLeastLoaded has a room or a lobby opened. It passes over a node that turns out to be silent or full.
// One that hangs is the last resort: a fault that a player can cause on every node must not close the game.
func (s *Server) sendToLeastLoaded(ctx context.Context, kind directory.Kind, game string, e *errand) outcome {
	last := outcome{Verdict: refused(seats.CodeUnavailable, "no node can take another %s; try again later", kind)}
	nodes := slices.DeleteFunc(s.nodesFor(kind, game), func(node directory.Node) bool { return !node.Open })
	for _, hung := range []bool{false, true} {
		left := slices.DeleteFunc(slices.Clone(nodes), func(node directory.Node) bool { return node.Hung != hung })
		for len(left) > 0 {
			e.Placement = newID()
			i := s.cluster.Place(ctx, e.Placement, left)
			o := s.send(ctx, left[i], e)
			if refusal := o.Verdict.Refusal; refusal != nil && refusal.Code == seats.CodeUnavailable {
				last = o
			} else if o.Verdict.given() || o.LobbyGrant != nil || o.Elsewhere {
				return o
			}
			left = slices.Delete(left, i, i+1)
		}
	}
	return last
}

// seatHere is this node's part of a join. It opens a room only if one was placed here.
func (s *Server) seatHere(ctx context.Context, a *applicant, placed bool) outcome {
	if placed && a.key.name != "" {
		name := keyName(a.game, a.key)
		if !s.cluster.Claim(ctx, name) {
			return outcome{Elsewhere: true}
		}
		defer s.cluster.Drop(name)
	}
	var v verdict
	if placed {
		v = s.seat(a)
	} else {
		v = s.trySeat(a, s.seatInOpenRoom)
	}
	if v.Grant != nil && a.account() != "" {
		s.supersedeElsewhere(ctx, a.account())
	}
	if v.Grant != nil {
		s.cluster.Publish()
	}
	return outcome{Verdict: s.absolute(v)}
}

// resumeOnAnyNode asks the node that a token names. It gives no verdict while that node's fate is unknown.
func (s *Server) resumeOnAnyNode(ctx context.Context, request *seats.Request) verdict {
	ctx, cancel := context.WithTimeout(ctx, errandTime)
	defer cancel()
	id, _, _ := strings.Cut(request.Resume, tokenMark)
	e := &errand{Resume: &seats.Request{Version: request.Version, Runs: request.Runs, Resume: request.Resume, Link: request.Link}}
	node, known := s.cluster.Node(id)
	switch {
	case !known && !s.cluster.Sure():
		return verdict{}
	case !known || s.isSelf(node):
		return s.run(ctx, e).Verdict
	}
	var o outcome
	if err := s.cluster.Insist(ctx, node, e, &o); errors.Is(err, cluster.ErrGone) {
		return refused(seats.CodeNodeLost, "the server that held the room has stopped; join again")
	}
	return o.Verdict
}
