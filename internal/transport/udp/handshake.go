package udp

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/flynn/noise"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// version changes with any change to the datagrams.
	version  byte = 1
	prologue      = "sametick udp"
)

// Sizes in bytes. Both replies are shorter than the hello that they answer.
const (
	keySize         = 32
	helloHeaderSize = kindSize + 1
	helloSize       = helloHeaderSize + keySize + transport.TicketSize + tagSize
	welcomeSize     = kindSize + keySize + 1 + idSize + tagSize
	// A version notice repeats a part of the hello, so that only someone who
	// saw the hello can forge one.
	echoSize   = 8
	noticeSize = helloHeaderSize + echoSize
)

// A welcome carries one of these verdicts.
const (
	verdictAdmitted byte = iota
	verdictBadTicket
	verdictFull
)

var (
	errNoWelcome = errors.New("udp: not a reply to this hello")
	errBadTicket = errors.New("udp: the server refused the ticket; join again for a new one")
	errFull      = errors.New("udp: the server has no room for another connection")
)

func cipherSuite() noise.CipherSuite {
	return noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256)
}

func noiseConfig() noise.Config {
	return noise.Config{
		CipherSuite: cipherSuite(),
		Pattern:     noise.HandshakeNK,
		Prologue:    append([]byte(prologue), version),
	}
}

// An initiator is the client's side of a handshake.
type initiator struct {
	config noise.Config
	seed   [keySize]byte // the ephemeral private key
	ticket transport.Ticket
	hello  []byte
	state  *noise.HandshakeState
}

func newInitiator(serverKey []byte, ticket transport.Ticket) (*initiator, error) {
	if len(serverKey) != keySize {
		return nil, fmt.Errorf("udp: the server's key has %d bytes; want %d", len(serverKey), keySize)
	}
	i := &initiator{config: noiseConfig(), ticket: ticket}
	i.config.Initiator, i.config.PeerStatic = true, serverKey
	if err := i.start(); err != nil {
		return nil, err
	}
	copy(i.seed[:], i.state.LocalEphemeral().Private)
	return i, nil
}

func (i *initiator) start() (err error) {
	if i.state, err = noise.NewHandshakeState(i.config); err == nil {
		i.hello, _, _, err = i.state.WriteMessage([]byte{kindHello, version}, i.ticket[:])
	}
	if err != nil {
		return fmt.Errorf("udp: handshake: %w", err)
	}
	return nil
}

// finish reads a reply. After errNoWelcome the true one may still come.
func (i *initiator) finish(reply []byte) (session, connID, error) {
	if len(reply) == noticeSize && reply[0] == kindVersion &&
		bytes.Equal(reply[helloHeaderSize:], i.hello[helloHeaderSize:noticeSize]) {
		return session{}, connID{}, fmt.Errorf(
			"udp: the server speaks transport version %d and this client %d; update the older one", reply[1], version)
	}
	if len(reply) != welcomeSize || reply[0] != kindWelcome {
		return session{}, connID{}, errNoWelcome
	}
	body, up, down, err := i.state.ReadMessage(nil, reply[kindSize:])
	if err != nil {
		// Noise does not undo every failed read, so the same hello is made anew.
		i.config.Random = bytes.NewReader(i.seed[:])
		return session{}, connID{}, errors.Join(errNoWelcome, i.start())
	}
	switch body[0] {
	case verdictAdmitted:
		s, err := newSession(up, down)
		return s, connID(body[1:]), err
	case verdictFull:
		return session{}, connID{}, errFull
	default:
		return session{}, connID{}, errBadTicket
	}
}

// A responder is the server's side of a handshake.
type responder struct {
	ticket transport.Ticket
	state  *noise.HandshakeState
}

// readHello decrypts a datagram of helloSize bytes.
func readHello(key noise.DHKey, hello []byte) (responder, bool) {
	config := noiseConfig()
	config.StaticKeypair = key
	state, err := noise.NewHandshakeState(config)
	if err != nil {
		return responder{}, false
	}
	ticket, _, _, err := state.ReadMessage(nil, hello[helloHeaderSize:])
	if err != nil {
		return responder{}, false
	}
	return responder{ticket: transport.Ticket(ticket), state: state}, true
}

func (r responder) welcome(verdict byte, id connID) ([]byte, session, error) {
	reply, up, down, err := r.state.WriteMessage([]byte{kindWelcome}, append([]byte{verdict}, id[:]...))
	if err != nil {
		return nil, session{}, fmt.Errorf("udp: handshake: %w", err)
	}
	s, err := newSession(down, up)
	return reply, s, err
}

// versionNotice answers a hello of another version, of noticeSize bytes or more.
func versionNotice(hello []byte) []byte {
	return append([]byte{kindVersion, version}, hello[helloHeaderSize:noticeSize]...)
}
