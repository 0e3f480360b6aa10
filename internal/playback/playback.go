// Package playback shows a recording to a game's own page, which joins it as it
// would a room and is made a spectator.
//
// A client's ticks never go back, so a seek takes a new connection: the page loads
// again. In a pause, time stands still at both ends.
package playback

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/sametick/sametick/internal/recording"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/websocket"
	"github.com/sametick/sametick/room"
)

// leadIn is how long a new connection plays before the tick that it came for. It
// needs that to fetch the world, and to have states to draw between.
const leadIn = time.Second / 2

// Position is where a playback stands.
type Position struct {
	Tick   int  `json:"tick"`
	Ticks  int  `json:"ticks"`
	TickHz int  `json:"tickHz"`
	Paused bool `json:"paused"`
	// Halted says that time stands still: a pause has taken hold, or the end has come.
	Halted bool `json:"halted"`
}

// Player is the server of one recording, for one page at a time.
type Player struct {
	rec    *recording.Recording
	replay *recording.Replay
	period time.Duration
	ws     *websocket.Server

	tickets sync.Map // of those not yet used

	mu       sync.Mutex
	position Position
	showing  *screening // nil while no page watches
}

// New takes the replay over until Run returns.
func New(rec *recording.Recording, replay *recording.Replay) (*Player, error) {
	p := &Player{rec: rec, replay: replay, period: time.Second / time.Duration(rec.TickHz), position: Position{Ticks: rec.Ticks, TickHz: rec.TickHz}}
	var err error
	p.ws, err = websocket.NewServer(websocket.Config{Loops: 1, Admit: p.admit})
	return p, err
}

// Routes are those that a page and its controls use, by their patterns.
func (p *Player) Routes() map[string]http.Handler {
	return map[string]http.Handler{
		"POST /join": http.HandlerFunc(p.serveJoin), "GET /connect": p.ws,
		"GET /replay/position": http.HandlerFunc(p.servePosition), "POST /replay/position": http.HandlerFunc(p.serveControl),
	}
}

// Run plays until the context ends.
func (p *Player) Run(ctx context.Context) error {
	ticker, poller := time.NewTicker(p.period), p.ws.Poller(0)
	defer ticker.Stop()
	for stopped := false; !stopped; {
		<-ticker.C
		stopped = ctx.Err() != nil
		p.mu.Lock()
		poller.Poll()
		if p.advance(); stopped {
			p.dismiss(string(room.Closing), "the replay has stopped")
		}
		poller.Flush()
		p.mu.Unlock()
	}
	return p.ws.Close()
}

func (p *Player) advance() {
	at, s := &p.position, p.showing
	if s == nil || s.ended || s.stale {
		at.Halted = false
		return
	}
	reached := p.replay.Room.Tick() >= max(at.Tick, p.leadTicks())
	if at.Halted = at.Paused && reached; at.Halted {
		return
	}
	if s.step(p.period) {
		at.Tick = max(at.Tick, p.replay.Room.Tick())
	} else {
		at.Tick, at.Paused, at.Halted = at.Ticks, true, true
	}
}

func (p *Player) leadTicks() int { return int(leadIn / p.period) }

func (p *Player) admit(ticket transport.Ticket) (int, func(transport.Conn) transport.Receiver, bool) {
	_, ok := p.tickets.LoadAndDelete(ticket)
	return 0, p.open, ok
}

// open is called by Run's poll.
func (p *Player) open(conn transport.Conn) transport.Receiver {
	p.dismiss(seats.CodeSuperseded, "another page is watching the replay")
	// Two ticks, since the very last may be one that is not shown.
	err := p.replay.Seek(max(0, p.position.Tick-p.leadTicks()-2))
	p.showing = newScreening(p.replay, room.Header{ID: p.rec.Room, Code: p.rec.Code}, conn)
	if err != nil {
		p.dismiss(seats.CodeUnavailable, "the replay cannot go to that tick: "+err.Error())
	}
	return p.showing
}

func (p *Player) dismiss(code, message string) {
	if p.showing != nil {
		p.showing.end(code, message)
	}
}
