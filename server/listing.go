package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/room"
)

const defaultPage, maxPage = 20, 100

// pageQuery asks a node for its listed rooms or lobbies, or for the one room of a name.
type pageQuery struct {
	Kind       directory.Kind
	Game, Room string
	Filter     map[string]any
	After      int64
	Limit      int
}

func parseFilter(data room.Data) (filter map[string]any, refusal *seats.Refusal) {
	if err := data.Decode(&filter); err != nil {
		return nil, seats.Refuse(seats.CodeBadRequest, `the filter must be an object, such as {"mode": "duel"}`)
	}
	return filter, nil
}

func (s *Server) serveRooms(w http.ResponseWriter, r *http.Request) {
	var query seats.Query
	if err := readJSON(w, r, &query); err != nil {
		refuse(w, seats.Refuse(seats.CodeBadRequest, "the body must be a query in JSON: %v", err))
		return
	}
	var entries []directory.Entry
	var more bool
	from := proxy.ClientOf(r)
	q, refusal := s.pageQueryOf(query)
	if refusal = cmp.Or(s.limits.Request(from, false), refusal); refusal == nil {
		refusal = s.guessing(from, q.Room, func() (wrong bool) {
			entries, more = s.page(r.Context(), q)
			return len(entries) == 0
		})
	}
	if refusal != nil {
		refuse(w, refusal)
		return
	}
	page := seats.Page{Rooms: make([]seats.Listing, len(entries))}
	for i, e := range entries {
		_ = json.Unmarshal(e.Details, &page.Rooms[i]) // ownPage wrote them
	}
	if more {
		page.Next = strconv.FormatInt(entries[len(entries)-1].Opened, 36)
	}
	answer(w, http.StatusOK, page)
}

func (s *Server) pageQueryOf(query seats.Query) (q pageQuery, refusal *seats.Refusal) {
	q = pageQuery{Kind: directory.Room, Game: query.Game, Room: query.Room, Limit: cmp.Or(query.Limit, defaultPage)}
	game, refusal := s.gameOf(&seats.Request{Game: query.Game})
	if refusal != nil {
		return q, refusal
	}
	if q.Room == "" {
		q.Game = game.Name
	}
	var err error
	if q.After, err = strconv.ParseInt(cmp.Or(query.After, "0"), 36, 64); err != nil {
		return q, seats.Refuse(seats.CodeBadRequest, "after is %.64q; it must be the next of an earlier page", query.After)
	}
	if q.Limit < 1 || q.Limit > maxPage {
		return q, seats.Refuse(seats.CodeBadRequest, "the limit is %d; it must be from 1 to %d", q.Limit, maxPage)
	}
	q.Filter, refusal = parseFilter(query.Filter)
	return q, refusal
}

// page merges the pages of all the nodes that answer, the oldest first.
func (s *Server) page(ctx context.Context, q pageQuery) (entries []directory.Entry, more bool) {
	entries = s.ownPage(q)
	if s.cluster != nil {
		ctx, cancel := context.WithTimeout(ctx, errandTime)
		defer cancel()
		nodes := s.cluster.Nodes()
		if q.Room != "" {
			nodes = s.cluster.Locate(ctx, roomName(q.Room))
		}
		pages := make([][]directory.Entry, len(nodes))
		var asking sync.WaitGroup
		for i, node := range nodes {
			if !s.isSelf(node) {
				asking.Go(func() { pages[i] = s.send(ctx, node, &errand{Page: &q}).Entries })
			}
		}
		asking.Wait()
		entries = append(entries, slices.Concat(pages...)...)
		slices.SortFunc(entries, func(a, b directory.Entry) int {
			return cmp.Or(cmp.Compare(a.Opened, b.Opened), cmp.Compare(a.ID, b.ID))
		})
	}
	end := min(q.Limit, len(entries))
	// The cursor is a time, so it must not fall between two nodes' entries of the same microsecond.
	for end < len(entries) && entries[end].Opened == entries[end-1].Opened {
		end++
	}
	return entries[:end], end < len(entries)
}

// ownPage has one entry past the limit, if more follow. A draining node lists none.
func (s *Server) ownPage(q pageQuery) (entries []directory.Entry) {
	var rooms []seats.Listing
	s.mu.Lock()
	add := func(e directory.Entry) {
		if entries = append(entries, e); e.Kind == directory.Room {
			r := s.rooms[e.ID]
			rooms = append(rooms, seats.Listing{ID: e.ID, Code: e.Code, Game: e.Game, Players: s.seats.Taken(s.clock(), r),
				MaxPlayers: r.listing.MaxPlayers, Locked: r.listing.Locked, Metadata: r.listing.Metadata})
		}
	}
	if e, ok := s.directory.Find(directory.Room, q.Room); ok && (q.Game == "" || q.Game == e.Game) {
		add(e)
	}
	for e := range s.directory.After(q.Kind, q.Game, q.After) {
		if q.Room != "" || s.draining || len(entries) > q.Limit {
			break
		}
		if !e.Unlisted && (e.Kind == directory.Lobby || s.rooms[e.ID].listing.matches(q.Filter)) {
			add(e)
		}
	}
	s.mu.Unlock()
	for i, listing := range rooms {
		var err error
		if entries[i].Details, err = json.Marshal(listing); err != nil { // the metadata holds what JSON cannot
			listing.Metadata = nil
			entries[i].Details, _ = json.Marshal(listing)
		}
	}
	return entries
}
