package server

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"github.com/sametick/sametick/internal/directory"
	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/transport"
)

const (
	// lobbyPeriod is how often a loop with lobbies wakes, and so the longest that a packet waits to be passed on.
	lobbyPeriod = 5 * time.Millisecond
	// loopLobbies is how many lobbies share a loop before the next is woken for them.
	loopLobbies = 32
)

// hostedLobby is a lobby on a loop. Only that loop uses its core.
type hostedLobby struct {
	id, code string
	unlisted bool
	loop     *loop
	log      *slog.Logger
	core     *lobbies.Lobby

	players    int // as the directory has it; at 0 the lobby has ended
	badPackets int
	reviewAt   time.Duration
	timing     timing
	counted    transport.Traffic
}

// lobbyLine is a connection as its transport sees it.
type lobbyLine struct {
	loop *loop
	line *lobbies.Line
}

func (c lobbyLine) Receive(packet []byte) { c.line.Receive(c.loop.now, packet) }
func (c lobbyLine) Closed()               { c.line.Closed(c.loop.now) }

// hostLobby gives a new lobby to a loop. The caller holds the lock.
func (s *Server) hostLobby(entry directory.Entry, core *lobbies.Lobby) *hostedLobby {
	l := slices.MinFunc(s.loops, func(a, b *loop) int { return cmp.Compare(a.lobbyCount/loopLobbies, b.lobbyCount/loopLobbies) })
	h := &hostedLobby{id: entry.ID, code: entry.Code, unlisted: entry.Unlisted, loop: l, core: core, players: entry.Players,
		log: s.log.With("game", entry.Game, "lobby", entry.ID)}
	s.foyer.open[h.code] = h
	s.cluster.Hold(lobbyName(h.code))
	s.count++
	l.lobbyCount++
	s.living.Add(1)
	h.log.Info("lobby opened")
	l.post(func() { l.lobbies = append(l.lobbies, h) })
	return h
}

// recount keeps the directory in step, and ends a lobby with its last seat.
func (h *hostedLobby) recount() {
	players, s := h.core.Players(), h.loop.server
	if players == h.players {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if h.players = players; players > 0 {
		s.directory.Renew(directory.Lobby, h.id, players)
		return
	}
	s.directory.Release(directory.Lobby, h.id)
	delete(s.foyer.open, h.code)
	s.cluster.Drop(lobbyName(h.code))
	h.core.Close(h.loop.now)
}

func (l *loop) turnLobbies() {
	s := l.server
	l.lobbies = slices.DeleteFunc(l.lobbies, func(h *hostedLobby) (done bool) {
		if l.drainBy != 0 {
			h.core.Close(l.now)
		}
		h.timedFlush()
		h.recount()
		if done = h.core.Done(); done || l.now >= h.reviewAt {
			bad := h.core.BadPackets()
			s.badPackets.Add(uint64(bad - h.badPackets))
			h.badPackets, h.reviewAt = bad, l.now+reviewPeriod
			s.countNow(syncRelay, h.core.Traffic(), &h.counted)
		}
		if done {
			h.log.Info("lobby closed")
			s.mu.Lock()
			defer s.mu.Unlock()
			s.count--
			l.lobbyCount--
			s.living.Done()
		}
		return done
	})
}
