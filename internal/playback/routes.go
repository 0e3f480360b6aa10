package playback

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

const (
	maxBody = 16 << 10
	// tellPeriod is how soon a page hears of a new position.
	tellPeriod = 30 * time.Millisecond
)

func readJSON(w http.ResponseWriter, r *http.Request, target any) error {
	return json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(target)
}

func (p *Player) serveJoin(w http.ResponseWriter, r *http.Request) {
	var request seats.Request
	refusal := seats.Refuse(seats.CodeBadRequest, "the body must be a join request in JSON")
	if readJSON(w, r, &request) == nil {
		refusal = request.Check(netcode.Protocol)
	}
	// A page that has loaded again asks for the seat it had, and can be given a new one.
	if refusal == nil && request.Link != 0 {
		refusal = seats.Refuse(seats.CodeUnknownSeat, "the replay has lost this page; load it again")
	}
	if w.Header().Set("Content-Type", "application/json"); refusal != nil {
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(refusal) // a page that has gone needs no answer
		return
	}
	var ticket transport.Ticket
	_, _ = rand.Read(ticket[:]) // it never fails
	p.tickets.Clear()           // only the newest page is shown anything
	p.tickets.Store(ticket, true)
	_ = json.NewEncoder(w).Encode(seats.Grant{Ticket: base64.RawURLEncoding.EncodeToString(ticket[:]), Resume: "replay", Link: 1, WebSocket: "connect"})
}

// servePosition sends each new position as a server-sent event.
func (p *Player) servePosition(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	ticker := time.NewTicker(tellPeriod)
	defer ticker.Stop()
	for told := (Position{}); ; {
		p.mu.Lock()
		now := p.position
		p.mu.Unlock()
		if now != told {
			told = now
			text, _ := json.Marshal(now) // it is plain
			if _, err := fmt.Fprintf(w, "data: %s\n\n", text); err != nil || http.NewResponseController(w).Flush() != nil {
				return
			}
		}
		select {
		case <-r.Context().Done():
			return
		case <-ticker.C:
		}
	}
}

// serveControl pauses, plays or seeks. After a seek, nothing plays until a page connects.
func (p *Player) serveControl(w http.ResponseWriter, r *http.Request) {
	var change struct {
		Paused *bool
		Tick   *int
	}
	if err := readJSON(w, r, &change); err != nil || change.Tick != nil && (*change.Tick < 0 || *change.Tick > p.rec.Ticks) {
		http.Error(w, fmt.Sprintf(`the body must be JSON such as {"paused": true, "tick": 0}, with a tick from 0 to %d`, p.rec.Ticks), http.StatusBadRequest)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if change.Paused != nil {
		p.position.Paused = *change.Paused
	}
	if change.Tick != nil {
		if p.position.Tick = *change.Tick; p.showing != nil {
			p.showing.stale = true
		}
	}
	w.WriteHeader(http.StatusNoContent)
}
