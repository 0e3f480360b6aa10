package relay

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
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
	// udpPatience is how long UDP is tried before WebSocket, when either will do.
	udpPatience = 1500 * time.Millisecond
	// resumePatience is how long the answer to a resume may take, while another node is left to ask.
	resumePatience = 2 * time.Second
	maxAnswer      = 256 << 10
)

// Transport is a way to reach a server.
type Transport string

// The transports. The zero value tries UDP, and falls back on WebSocket.
const (
	UDP       Transport = "udp"
	WebSocket Transport = "ws"
)

// Server is a Sametick server as a [Provider]. Each field may be left out.
type Server struct {
	// URLs are servers' http(s) addresses, tried in turn. The default is http://127.0.0.1:7350.
	URLs []string
	// Auth is a token for the server's Authenticate.
	Auth      string
	Transport Transport
	// HTTPClient makes the requests and the WebSocket connections.
	HTTPClient *http.Client
}

// List implements [Provider].
func (s Server) List(ctx context.Context, game Game, options ListOptions) (LobbyPage, error) {
	request := game.request()
	if request.After = options.After; options.Limit != 0 {
		request.Limit = &options.Limit
	}
	var page lobbies.Page
	_, err := s.ask(ctx, "list", request, &page)
	return LobbyPage{refill(nil, page.Lobbies, lobbyOf), page.Next}, err
}

// Create implements [Provider].
func (s Server) Create(ctx context.Context, game Game, options LobbyOptions) (Grant, error) {
	request := game.request()
	if request.Title, request.Private = options.Name, options.Private; options.MaxPlayers != 0 {
		request.Capacity = &options.MaxPlayers
	}
	if !options.ServerHosts {
		request.Host = lobbies.ByPlayer
	}
	return s.seat(ctx, "create", request)
}

// Join implements [Provider].
func (s Server) Join(ctx context.Context, game Game, options JoinOptions) (Grant, error) {
	request := game.request()
	request.Code = options.Code
	if words := strings.Fields(options.Resume); len(words) > 1 {
		request.Resume, s.URLs = words[0], words[1:]
	}
	return s.seat(ctx, "join", request)
}

// resumeOf is a seat's token and then, after spaces, the servers that can resume it: first the one that answered.
func resumeOf(granted lobbies.Grant, base *url.URL) string {
	words := []string{granted.Resume, base.String()}
	for _, node := range granted.Nodes {
		if node = strings.TrimSuffix(node, "/lobbies/join"); !slices.Contains(words, node) {
			words = append(words, node)
		}
	}
	return strings.Join(words, " ")
}

func lobbyOf(l lobbies.Listing) Lobby {
	return Lobby{l.Code, l.Name, l.Map, l.Players, l.Capacity, l.Host == lobbies.ByServer, l.Mismatch}
}

func (s Server) seat(ctx context.Context, route string, request lobbies.Request) (Grant, error) {
	if s.Transport != "" && s.Transport != UDP && s.Transport != WebSocket {
		return Grant{}, fmt.Errorf("relay: unknown transport %q; choose from %s, %s", s.Transport, UDP, WebSocket)
	}
	var granted lobbies.Grant
	request.Auth = s.Auth
	base, err := s.ask(ctx, route, request, &granted)
	if err != nil {
		return Grant{}, err
	}
	grant := Grant{Lobby: lobbyOf(granted.Lobby), ID: granted.ID, Seat: granted.Slot, Name: granted.Name, Resume: resumeOf(granted, base)}
	grant.Conn, err = s.dial(ctx, base.JoinPath("lobbies", route), granted)
	switch {
	case err == nil:
		return grant, nil
	case s.Transport != "" || granted.UDP == nil:
		return Grant{}, unreachable(err)
	}
	// The handshake may have spent the ticket, so the same seat is asked for another.
	s.URLs, s.Transport, request.Code, request.Resume = []string{base.String()}, WebSocket, granted.Lobby.Code, granted.Resume
	return s.seat(ctx, "join", request)
}

// dial connects with a grant that an address gave.
func (s Server) dial(ctx context.Context, address *url.URL, granted lobbies.Grant) (Conn, error) {
	ticket, err := seats.ParseTicket(granted.Ticket)
	if err != nil {
		return nil, err
	}
	patience := dialTimeout
	if s.Transport == "" && granted.UDP != nil {
		patience = udpPatience
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if offer := granted.UDP; offer != nil && s.Transport != WebSocket {
		return udp.Dial(ctx, net.JoinHostPort(cmp.Or(offer.Host, address.Hostname()), strconv.Itoa(offer.Port)), offer.Key, ticket)
	} else if s.Transport == UDP {
		return nil, errors.New("the server does not offer UDP")
	}
	target, err := address.Parse(granted.WebSocket)
	if err != nil {
		return nil, err
	}
	target.Scheme = strings.Replace(target.Scheme, "http", "ws", 1)
	return websocket.Dial(ctx, target.String(), ticket, s.HTTPClient)
}

// ask tries the servers in turn, and returns the one that answered.
func (s Server) ask(ctx context.Context, route string, request lobbies.Request, result any) (base *url.URL, err error) {
	// JSON would mend a text that is not UTF-8, so it is checked before that.
	if refusal := new(request).Check(); refusal != nil {
		return nil, &Error{refusal.Code, refusal.Message}
	}
	if len(s.URLs) == 0 {
		s.URLs = []string{defaultURL}
	}
	bases := make([]*url.URL, len(s.URLs))
	for i, address := range s.URLs {
		if bases[i], err = url.Parse(address); err != nil || bases[i].Host == "" || bases[i].Scheme != "http" && bases[i].Scheme != "https" {
			return nil, fmt.Errorf("relay: %q is not a server's address; it must look like %s", address, defaultURL)
		}
	}
	for i, base := range bases {
		patience := dialTimeout
		if request.Resume != "" && i < len(bases)-1 {
			patience = resumePatience
		}
		asking, cancel := context.WithTimeout(ctx, patience)
		err = s.post(asking, base.JoinPath("lobbies", route), request, result)
		cancel()
		if refusal := refusalOf(err); err == nil || refusal != nil && refusal.Code != seats.CodeUnavailable {
			return base, err
		}
	}
	return nil, err
}

func (s Server) post(ctx context.Context, address *url.URL, request lobbies.Request, result any) error {
	body, _ := json.Marshal(request) // it is plain data
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	post.Close = true // an idle connection would only hold the server's memory
	response, err := cmp.Or(s.HTTPClient, http.DefaultClient).Do(post)
	if err != nil {
		return unreachable(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxAnswer))
	var refusal seats.Refusal
	switch {
	case response.StatusCode == http.StatusOK && answer.Decode(result) == nil:
		return nil
	case response.StatusCode != http.StatusOK && answer.Decode(&refusal) == nil && refusal.Code != "":
		return &Error{refusal.Code, refusal.Message}
	}
	return unreachable(fmt.Errorf("%s answered %q, and not as a Sametick server does", address, response.Status))
}
