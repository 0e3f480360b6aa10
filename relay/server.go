package relay

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/lobbies"
	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport/udp"
	"github.com/sametick/sametick/internal/transport/websocket"
)

const (
	defaultURL = "http://127.0.0.1:7350"
	// udpPatience is how long UDP is tried before WebSocket.
	udpPatience = 1500 * time.Millisecond
	maxAnswer   = 256 << 10
)

// Server is a Sametick server as a [Provider]. It is reached over UDP, or over WebSocket where that fails.
type Server struct {
	// URL is its http(s) address. The default is http://127.0.0.1:7350.
	URL string
	// Auth is a token for its Authenticate.
	Auth string
	// WebSocketOnly does not try UDP.
	WebSocketOnly bool
	// HTTPClient makes the requests. The default is http.DefaultClient.
	HTTPClient *http.Client
}

// List implements [Provider].
func (s Server) List(ctx context.Context, game Game, options ListOptions) (Page, error) {
	request := game.request()
	if request.After = options.After; options.Limit != 0 {
		request.Limit = &options.Limit
	}
	var page lobbies.Page
	_, err := s.post(ctx, "list", request, &page)
	return Page{refill(nil, page.Lobbies, lobbyOf), page.Next}, err
}

// Create implements [Provider].
func (s Server) Create(ctx context.Context, game Game, options LobbyOptions) (Grant, error) {
	request := game.request()
	if request.Title, request.Unlisted = options.Name, options.Unlisted; options.Capacity != 0 {
		request.Capacity = &options.Capacity
	}
	if !options.ServerHosts {
		request.Host = lobbies.ByPlayer
	}
	return s.seat(ctx, "create", request)
}

// Join implements [Provider].
func (s Server) Join(ctx context.Context, game Game, code, resume string) (Grant, error) {
	request := game.request()
	request.Code, request.Resume = code, resume
	return s.seat(ctx, "join", request)
}

func lobbyOf(l lobbies.Listing) Lobby {
	return Lobby{l.Code, l.Name, l.Map, l.Players, l.Capacity, l.Host == lobbies.ByServer, l.Mismatch}
}

func (s Server) seat(ctx context.Context, route string, request lobbies.Request) (Grant, error) {
	var granted lobbies.Grant
	request.Auth = s.Auth
	address, err := s.post(ctx, route, request, &granted)
	if err != nil {
		return Grant{}, err
	}
	grant := Grant{Lobby: lobbyOf(granted.Lobby), ID: granted.ID, Slot: granted.Slot, Resume: granted.Resume}
	ticket, err := seats.ParseTicket(granted.Ticket)
	if err != nil {
		return Grant{}, unreachable(err)
	}
	if granted.UDP != nil && !s.WebSocketOnly {
		patient, cancel := context.WithTimeout(ctx, udpPatience)
		defer cancel()
		if grant.Conn, err = udp.Dial(patient, net.JoinHostPort(cmp.Or(granted.UDP.Host, address.Hostname()), strconv.Itoa(granted.UDP.Port)), granted.UDP.Key, ticket); err == nil {
			return grant, nil
		}
		// The handshake may have spent the ticket, so the same seat is asked for another.
		s.WebSocketOnly, request.Code, request.Resume = true, granted.Lobby.Code, granted.Resume
		return s.seat(ctx, "join", request)
	}
	target, err := address.Parse(granted.WebSocket)
	if err == nil {
		patient, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		target.Scheme = strings.Replace(target.Scheme, "http", "ws", 1)
		grant.Conn, err = websocket.Dial(patient, target.String(), ticket, s.HTTPClient)
	}
	if err != nil {
		return Grant{}, unreachable(err)
	}
	return grant, nil
}

func (s Server) post(ctx context.Context, route string, request lobbies.Request, result any) (*url.URL, error) {
	base, err := url.Parse(cmp.Or(s.URL, defaultURL))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, fmt.Errorf("relay: %q is not a server's address; it must look like %s", s.URL, defaultURL)
	}
	// JSON would mend a text that is not UTF-8, so it is checked before that.
	if refusal := new(request).Check(); refusal != nil {
		return nil, &Error{refusal.Code, refusal.Message}
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	address := base.JoinPath("lobbies", route)
	body, _ := json.Marshal(request) // it is plain data
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Close = true // an idle connection would only hold the server's memory
	response, err := cmp.Or(s.HTTPClient, http.DefaultClient).Do(post)
	if err != nil {
		return nil, unreachable(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxAnswer))
	var refusal seats.Refusal
	switch {
	case response.StatusCode == http.StatusOK && answer.Decode(result) == nil:
		return address, nil
	case response.StatusCode != http.StatusOK && answer.Decode(&refusal) == nil && refusal.Code != "":
		return nil, &Error{refusal.Code, refusal.Message}
	}
	return nil, unreachable(fmt.Errorf("%s answered %q, and not as a Sametick server does", address, response.Status))
}
