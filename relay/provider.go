package relay

import (
	"context"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/sametick/sametick/internal/lobbies"
	core "github.com/sametick/sametick/internal/netcode/relay"
)

// Provider keeps lobbies: it lists them, gives out their codes and seats, and
// chooses their hosts. [Server] is one. A refusal is an [*Error]; after any
// other error a peer that is in a lobby tries again. It will gain no method.
type Provider interface {
	// List returns some of a game's public lobbies.
	List(ctx context.Context, game Game, options ListOptions) (LobbyPage, error)
	// Create makes a lobby, and seats its maker.
	Create(ctx context.Context, game Game, options LobbyOptions) (Grant, error)
	// Join seats a player in a lobby.
	Join(ctx context.Context, game Game, options JoinOptions) (Grant, error)
}

// Lobby describes one.
type Lobby struct {
	// Code stays for as long as the lobby does, whoever hosts.
	Code string
	// Name and Map are any text that its maker chose. Escape them wherever they are shown or logged.
	Name, Map string
	// Players and MaxPlayers both count a hosting player.
	Players, MaxPlayers int
	ServerHosts         bool
	// Mismatch is empty if this game fits. Otherwise it is the code with which a join would be refused.
	Mismatch string
}

// ListOptions choose a page.
type ListOptions struct {
	// After is the last page's Next.
	After string
	// Limit is the most lobbies, up to 100. The default is 20.
	Limit int
}

// LobbyPage is some lobbies, the oldest first.
type LobbyPage struct {
	Lobbies []Lobby
	// Next is empty on the last page.
	Next string
}

// LobbyOptions describe a new lobby.
type LobbyOptions struct {
	// Name has up to 64 bytes.
	Name string
	// MaxPlayers is up to 64. The default is 10.
	MaxPlayers int
	// Private lobbies are not listed. Others join them by their codes.
	Private bool
	// ServerHosts has the provider host in place of a player, so that browsers can join.
	ServerHosts bool
}

// JoinOptions say which seat a provider is asked for.
type JoinOptions struct {
	// Code is the lobby's.
	Code string
	// Resume, if set, is that of an earlier grant. Its seat is given again if it is still held, or else a new one.
	Resume string
}

// Grant is a seat, with a connection for it.
type Grant struct {
	Lobby Lobby
	// ID and Seat are as in a [Player].
	ID, Seat int
	// Name, if set, is the one that the provider vouches for, in up to 64 bytes of UTF-8.
	Name string
	// Resume is whatever the provider needs to give this seat again. It is a secret.
	Resume string
	Conn   Conn
}

func (g Grant) seat() core.Seat { return core.Seat{ID: g.ID, Slot: g.Seat} }

// Conn carries the packets of docs/protocol-lobby.md between a peer and its provider.
// If it also has a method Pressure() [Pressure], state is held back while that is high.
type Conn interface {
	// Send copies a packet of up to 1,176 bytes. It never blocks, and may drop it.
	Send(packet []byte)
	// Receive waits for a packet, which is valid until the next call. It fails once the connection has ended.
	Receive() ([]byte, error)
	// Close ends the connection after the packets already sent, and wakes Receive.
	Close()
}

// Pressure is how a connection's sending goes.
type Pressure struct {
	// Wait is how long its queue has gone without emptying.
	Wait time.Duration
	// Full says that a packet sent now would most likely be dropped.
	Full bool
	// Failures counts the packets that it could not send.
	Failures int
}

// Create makes a lobby and plays in it, as its first host unless the server hosts.
// After an error the peer is still offline.
func (p *Peer) Create(ctx context.Context, provider Provider, options LobbyOptions) error {
	return p.enter(ctx, provider, func() (Grant, error) { return provider.Create(ctx, p.options.Game, options) })
}

// Join plays in the lobby of a code. After an error the peer is still offline.
func (p *Peer) Join(ctx context.Context, provider Provider, code string) error {
	return p.enter(ctx, provider, func() (Grant, error) { return provider.Join(ctx, p.options.Game, JoinOptions{Code: code}) })
}

func (p *Peer) enter(ctx context.Context, provider Provider, ask func() (Grant, error)) error {
	if err := p.vacant(); err != nil {
		return err
	}
	first, err := checked(ask())
	if err != nil {
		return err
	}
	hosting := lobbies.ByPlayer
	if first.Lobby.ServerHosts {
		hosting = lobbies.ByServer
	}
	s, err := p.newStay(hosting, first.Lobby.MaxPlayers)
	if err != nil {
		first.Conn.Close()
		return err
	}
	resume := first.Resume
	s.lobby = first.Lobby
	s.redial = func(ctx context.Context) (Grant, error) {
		grant, err := checked(provider.Join(ctx, p.options.Game, JoinOptions{Code: first.Lobby.Code, Resume: resume}))
		if err == nil {
			resume = grant.Resume
		}
		return grant, err
	}
	if hosting == lobbies.ByPlayer && !p.options.ForwardOnly {
		if err = s.listen(); err == nil {
			s.with(func(time.Duration) { s.session.Listens(s.listener.Port(), s.listener.PublicKey()) })
		}
	}
	return s.begin(ctx, first, err)
}

// checked refuses a grant that makes no sense.
func checked(g Grant, err error) (Grant, error) {
	if err == nil && (g.Conn == nil || len(g.Name) > core.MaxName || !utf8.ValidString(g.Name) || g.ID < 1 || g.ID > core.MaxID || g.Seat < 0 || g.Seat >= g.Lobby.MaxPlayers) {
		if g.Conn != nil {
			g.Conn.Close()
		}
		return Grant{}, fmt.Errorf("relay: the provider granted id %d and seat %d of %d; it must give a Conn, an id from 1 to 2^48, a seat below MaxPlayers and a name of up to 64 bytes of UTF-8", g.ID, g.Seat, g.Lobby.MaxPlayers)
	}
	return g, err
}
