package relay

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	core "github.com/sametick/sametick/internal/netcode/relay"
	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/udp"
)

// An invitation is the scheme, the host's address, a slash, and its key and ticket in base64url.
const (
	invitationScheme = "sametick://"
	keySize          = 32
)

// DirectOptions describe a direct game.
type DirectOptions struct {
	// MaxPlayers counts the host, and is up to 64. The default is 10.
	MaxPlayers int
	// PublicAddr is the HOST or HOST:PORT at which guests reach this machine. The default is
	// the address that it listens on, or its first on a local network if it listens on all.
	PublicAddr string
}

// HostDirect hosts a game that needs no server, and ends when this peer leaves. Whoever has the
// invitation may join. It carries the host's key, so nobody else can pass for the host.
func (p *Peer) HostDirect(options DirectOptions) (invitation string, err error) {
	if err := p.vacant(); err != nil {
		return "", err
	}
	if options.MaxPlayers < 0 || options.MaxPlayers > core.MaxCapacity {
		return "", fmt.Errorf("relay: MaxPlayers is %d; it must be from 1 to %d", options.MaxPlayers, core.MaxCapacity)
	}
	s, err := p.newStay("", options.MaxPlayers)
	if err != nil {
		return "", err
	}
	var ticket transport.Ticket
	_, _ = rand.Read(ticket[:]) // it never fails
	s.with(func(now time.Duration) { err = s.session.HostDirect(now, ticket) })
	if err == nil {
		err = s.listen()
	}
	if err == nil {
		invitation = invitationScheme + publicAddr(options.PublicAddr, p.options.UDPAddr, s.listener.Port()) + "/" +
			base64.RawURLEncoding.EncodeToString(append(s.listener.PublicKey(), ticket[:]...))
		if _, _, _, wrong := parseInvitation(invitation); wrong != nil {
			err = fmt.Errorf("relay: PublicAddr is %.100q; it must be HOST or HOST:PORT", options.PublicAddr)
		}
	}
	if err = s.begin(context.Background(), Grant{}, err); err != nil {
		return "", err
	}
	return invitation, nil
}

func publicAddr(given, listened string, port int) string {
	if _, _, err := net.SplitHostPort(given); err == nil {
		return given
	}
	host := strings.Trim(given, "[]")
	if host == "" {
		if host, _, _ = net.SplitHostPort(listened); host == "" || net.ParseIP(host).IsUnspecified() {
			host = localAddr().String()
		}
	}
	return net.JoinHostPort(host, strconv.Itoa(port))
}

// localAddr is this machine's first IPv4 address on a network, or else loopback's.
func localAddr() netip.Addr {
	addrs, _ := net.InterfaceAddrs() // without them there is loopback
	for _, addr := range addrs {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().Is4() && prefix.Addr().IsGlobalUnicast() {
			return prefix.Addr()
		}
	}
	return netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

func parseInvitation(text string) (addr string, key []byte, ticket transport.Ticket, err error) {
	rest, ours := strings.CutPrefix(strings.TrimSpace(text), invitationScheme)
	addr, encoded, _ := strings.Cut(rest, "/")
	secrets, badSecrets := base64.RawURLEncoding.DecodeString(encoded)
	host, port, _ := net.SplitHostPort(addr)
	number, badPort := strconv.ParseUint(port, 10, 16)
	if !ours || host == "" || badPort != nil || number == 0 || badSecrets != nil || len(secrets) != keySize+len(ticket) {
		return "", nil, ticket, &Error{"bad_invitation", "that is not a whole invitation; it must look like " + invitationScheme + "HOST:PORT/ and 64 more characters"}
	}
	return addr, secrets[:keySize], transport.Ticket(secrets[keySize:]), nil
}

// JoinDirect plays in the direct game of an invitation. After an error the peer is still offline.
func (p *Peer) JoinDirect(ctx context.Context, invitation string) error {
	if err := p.vacant(); err != nil {
		return err
	}
	addr, key, ticket, err := parseInvitation(invitation)
	if err != nil {
		return err
	}
	dial := func(ctx context.Context) (Grant, error) {
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		pipe, err := udp.Dial(ctx, addr, key, ticket)
		if err != nil {
			return Grant{}, unreachable(err)
		}
		return Grant{Conn: pipe}, nil
	}
	first, err := dial(ctx)
	if err != nil {
		return err
	}
	s, err := p.newStay("", 0)
	if err != nil {
		first.Conn.Close()
		return err
	}
	s.redial = dial
	return s.begin(ctx, first, nil)
}
