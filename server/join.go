package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/match"
	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/origin"
	"github.com/sametick/sametick/internal/proxy"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

const (
	maxRequest = 16 << 10
	codeOrigin = "origin"
)

func servePreflight(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Methods", http.MethodPost)
	w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
	w.Header().Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
}

func parseOrigins(texts []string) (origins []string, err error) {
	for _, text := range texts {
		parsed, err := origin.Parse(text)
		if err != nil {
			return nil, err
		}
		origins = append(origins, parsed)
	}
	return origins, nil
}

// allows admits programs, which send no origin, and the server's own pages.
func (s *Server) allows(from, host string) bool {
	return len(s.origins) == 0 || from == "" || from == "http://"+host || from == "https://"+host ||
		slices.Contains(s.origins, strings.ToLower(from))
}

func readJSON(w http.ResponseWriter, r *http.Request, request any) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if err == nil {
		err = json.Unmarshal(body, request)
	}
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		err = fmt.Errorf("it is longer than %d bytes", maxRequest)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // whose own text names Go's types
		err = fmt.Errorf("%s cannot be a JSON %.40s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	return err
}

func (s *Server) serveJoin(w http.ResponseWriter, r *http.Request) {
	var request seats.Request
	if err := readJSON(w, r, &request); err != nil {
		refuse(w, seats.Refuse(seats.CodeBadRequest, "the body must be a join request in JSON: %v", err))
		return
	}
	switch v := s.join(r, &request); {
	case v.Refusal != nil:
		s.countAnswer(v.Refusal)
		refuse(w, v.Refusal)
	case v.Grant != nil:
		s.countAnswer(nil)
		answer(w, http.StatusOK, v.Grant)
	default: // a refusal would be final
		http.Error(w, "the seat's node did not answer; try again", http.StatusBadGateway)
	}
}

// addressed adds the ways in to a grant.
func (s *Server) addressed(grant seats.Grant) *seats.Grant {
	if grant.WebSocket = "connect"; s.udp != nil {
		grant.UDP = &seats.UDP{Port: s.udp.Port(), Key: s.udp.PublicKey()}
	}
	grant.WebTransport = s.webTransportGrant()
	return &grant
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // a client that has gone needs no answer
}

func refuse(w http.ResponseWriter, refusal *seats.Refusal) {
	status := http.StatusGone // a seat that has ended
	switch refusal.Code {
	case seats.CodeBadRequest, seats.CodeProtocol, seats.CodeVersion, seats.CodeNeedsGame, seats.CodeBadOptions:
		status = http.StatusBadRequest
	case codeUnauthorized:
		status = http.StatusUnauthorized
	case codeOrigin:
		status = http.StatusForbidden
	case seats.CodeUnknownGame, seats.CodeUnknownRoom, seats.CodeUnknownSeat, lobbies.CodeUnknownLobby:
		status = http.StatusNotFound
	case seats.CodeRoomFull, seats.CodeRoomLocked, "game_mismatch", "map_mismatch", "physics_mismatch", lobbies.CodeHost, "lobby_full":
		status = http.StatusConflict
	case seats.CodeTooMany:
		status = http.StatusTooManyRequests
	case seats.CodeUnavailable:
		status = http.StatusServiceUnavailable
	}
	answer(w, status, refusal)
}

func (s *Server) join(r *http.Request, request *seats.Request) verdict {
	if refusal := cmp.Or(s.limits.Request(proxy.ClientOf(r), request.Resume != ""), request.Check(netcode.Protocol)); refusal != nil {
		return verdict{Refusal: refusal}
	}
	if request.Resume != "" && s.cluster != nil {
		return s.resumeOnAnyNode(r.Context(), request)
	} else if request.Resume != "" {
		return s.resume(request)
	}
	game, refusal := s.gameOf(request)
	if refusal != nil {
		return verdict{Refusal: refusal}
	}
	a, refusal := s.identify(r, request)
	if refusal == nil {
		a.game = game
		a.filter, refusal = parseFilter(request.Filter)
	}
	var v verdict
	if refusal == nil {
		refusal = s.guessing(a.from, a.Room, func() (wrong bool) {
			if s.cluster != nil {
				v = s.seatOnAnyNode(r.Context(), a)
			} else {
				v = s.seat(a)
			}
			return v.Refusal != nil && v.Refusal.Code == seats.CodeUnknownRoom
		})
	}
	if refusal != nil {
		return verdict{Refusal: refusal}
	}
	return v
}

func (s *Server) resume(request *seats.Request) verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	grant, refusal := s.seats.Resume(s.clock(), request)
	if refusal != nil {
		return verdict{Refusal: refusal}
	}
	return verdict{Grant: s.addressed(grant)}
}

// admit returns what a transport calls with each ticket.
func (s *Server) admit(lossy bool) transport.Admit {
	return func(ticket transport.Ticket) (int, func(transport.Conn) transport.Receiver, bool) {
		s.mu.Lock()
		defer s.mu.Unlock()
		claim, ok := s.seats.Redeem(s.clock(), ticket)
		if !ok {
			return s.admitToLobby(ticket)
		}
		r := claim.Seat.Room
		return r.loop.id, func(conn transport.Conn) transport.Receiver {
			if s.network.Load() != nil {
				return r.loop.simulate(conn, func(conn transport.Conn) transport.Receiver { return s.open(claim, conn, true) })
			}
			return s.open(claim, conn, lossy)
		}, true
	}
}

// open runs on the room's loop.
func (s *Server) open(claim seats.Claim[*hosted], conn transport.Conn, lossy bool) transport.Receiver {
	s.mu.Lock()
	ok, fresh := s.seats.Open(claim)
	s.mu.Unlock()
	if !ok {
		conn.Close()
		return deaf{}
	}
	seat := claim.Seat
	seat.Room.dismissSuperseded()
	return seat.Room.match.Open(seat, seat.Join, conn, match.Link{Fresh: fresh, Lossy: lossy})
}

// deaf is the receiver of a connection that came too late.
type deaf struct{}

func (deaf) Receive([]byte) {}
func (deaf) Closed()        {}
