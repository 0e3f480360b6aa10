package udp

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"fmt"

	"github.com/flynn/noise"

	"github.com/sametick/sametick/internal/transport"
)

// The first byte of a datagram is its kind. From kindData on, they are sealed
// with the session's keys.
const (
	kindHello byte = iota + 1
	kindWelcome
	kindVersion
	kindData
	kindClose
	kindChallenge
	kindAnswer
)

// Sizes in bytes.
const (
	kindSize    = 1
	idSize      = 3
	counterSize = 2
	tagSize     = 16
	nonceSize   = 12

	upHeaderSize   = kindSize + idSize + counterSize
	downHeaderSize = kindSize + counterSize
	upOverhead     = upHeaderSize + tagSize
	downOverhead   = downHeaderSize + tagSize

	// readSize has room to spare, so that a datagram cut to fit shows as too long.
	readSize = transport.MaxDatagram + 1
)

// A connID is a loop's number and a slot in that loop's table. It is no
// secret, and is used again: only the keys tell one connection from the next.
type connID [idSize]byte

func makeID(loop, slot int) connID {
	id := connID{byte(loop)}
	binary.BigEndian.PutUint16(id[1:], uint16(slot))
	return id
}

func (id connID) loop() int { return int(id[0]) }
func (id connID) slot() int { return int(binary.BigEndian.Uint16(id[1:])) }

// addressee returns the connection that a client's sealed datagram names.
func addressee(datagram []byte) (connID, bool) {
	if len(datagram) < upOverhead || datagram[0] < kindData {
		return connID{}, false
	}
	return connID(datagram[kindSize:]), true
}

// direction is the key of the traffic that goes one way.
type direction struct {
	aead cipher.AEAD
	// nonce is a field because a local would escape through aead, to the heap.
	nonce [nonceSize]byte
}

func newDirection(state *noise.CipherState) (direction, error) {
	key := state.UnsafeKey()
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return direction{}, fmt.Errorf("udp: session key: %w", err)
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		return direction{}, fmt.Errorf("udp: session key: %w", err)
	}
	return direction{aead: aead}, nil
}

func (d *direction) nonceFor(counter uint64) []byte {
	const counterAt = nonceSize - 8
	binary.BigEndian.PutUint64(d.nonce[counterAt:], counter)
	return d.nonce[:]
}

// A sealer makes the datagrams of one direction.
type sealer struct {
	direction
	counter uint64
}

// seal builds a datagram in buffer. The id is empty downward.
func (s *sealer) seal(buffer []byte, kind byte, id, body []byte) []byte {
	header := append(append(buffer[:0], kind), id...)
	header = binary.BigEndian.AppendUint16(header, uint16(s.counter))
	nonce := s.nonceFor(s.counter)
	s.counter++
	sealed := s.aead.Seal(header[len(header):], nonce, body, header)
	return append(header, sealed...)
}

// An opener reads the datagrams of one direction, each at most once.
type opener struct {
	direction
	window window
}

// open decrypts a datagram in place. newest says that none overtook it.
func (o *opener) open(datagram []byte, headerSize int) (body []byte, newest, ok bool) {
	if len(datagram) < headerSize+tagSize || len(datagram) > transport.MaxDatagram {
		return nil, false, false
	}
	header, sealed := datagram[:headerSize], datagram[headerSize:]
	counter, fresh := o.window.expand(binary.BigEndian.Uint16(header[headerSize-counterSize:]))
	if !fresh {
		return nil, false, false
	}
	body, err := o.aead.Open(sealed[:0], o.nonceFor(counter), sealed, header)
	if err != nil {
		return nil, false, false
	}
	return body, o.window.mark(counter), true
}

// A session is one end's keys and counters.
type session struct {
	sealer sealer
	opener opener
}

func newSession(outward, inward *noise.CipherState) (s session, err error) {
	if s.sealer.direction, err = newDirection(outward); err != nil {
		return session{}, err
	}
	s.opener.direction, err = newDirection(inward)
	return s, err
}
