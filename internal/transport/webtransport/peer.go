package webtransport

import (
	"context"
	"encoding/binary"
	"io"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	wt "github.com/quic-go/webtransport-go"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// maxUnsent is the bytes waiting for the writer at which a connection is behind.
	maxUnsent  = 16 << 10
	lengthSize = 2
	// linger is how long a closing end waits for the other to take its last packets and hang up.
	linger = 500 * time.Millisecond

	// packetSize holds a whole transport.MaxPacket, and passes any IPv6 path.
	packetSize = 1232
	// A session uses one request stream and HTTP/3's three of its own, for a few bytes each.
	maxStreams   = 8
	streamWindow = 16 << 10
)

func quicConfig() *quic.Config {
	return &quic.Config{
		EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true,
		InitialPacketSize: packetSize, DisablePathMTUDiscovery: true,
		MaxIncomingStreams: maxStreams, MaxIncomingUniStreams: maxStreams,
		InitialStreamReceiveWindow: streamWindow, MaxStreamReceiveWindow: streamWindow,
		InitialConnectionReceiveWindow: 2 * streamWindow, MaxConnectionReceiveWindow: 2 * streamWindow,
	}
}

// A peer is what both ends have: one session on a connection of its own, and a
// queue in front of SendDatagram, which blocks when QUIC is congested.
//
// QUIC's own close overtakes datagrams, and makes the other end discard those
// that it has yet to read. So a close is first said in turn, as an empty datagram.
type peer struct {
	quic    *quic.Conn
	session *wt.Session
	wake    chan struct{}

	mu      sync.Mutex
	unsent  []byte // packets, each after its length
	closing bool
}

func newPeer(conn *quic.Conn, session *wt.Session) *peer {
	return &peer{quic: conn, session: session, wake: make(chan struct{}, 1)}
}

// queue copies a packet, or drops it. It leaves after the next flush.
func (p *peer) queue(packet []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closing && len(packet) > 0 && len(packet) <= transport.MaxPacket && len(p.unsent) < maxUnsent {
		p.unsent = append(binary.BigEndian.AppendUint16(p.unsent, uint16(len(packet))), packet...)
	}
}

func (p *peer) flush() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// finish ends the connection after the packets queued, without waiting for that.
func (p *peer) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closing {
		return
	}
	p.closing, p.unsent = true, binary.BigEndian.AppendUint16(p.unsent, 0)
	p.flush()
	time.AfterFunc(linger, p.hangUp)
}

// hangUp ends the connection now, and with it read and write.
func (p *peer) hangUp() {
	hangUp(p.quic)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closing = true
	p.flush()
}

func hangUp(conn *quic.Conn) {
	_ = conn.CloseWithError(quic.ApplicationErrorCode(http3.ErrCodeNoError), "") // it has no failure
}

// write hands the queue to QUIC, until the connection ends.
func (p *peer) write() {
	var taken []byte
	for last := false; !last; {
		<-p.wake
		p.mu.Lock()
		taken, p.unsent, last = p.unsent, taken[:0], p.closing
		p.mu.Unlock()
		for rest := taken; len(rest) > 0; {
			end := lengthSize + int(binary.BigEndian.Uint16(rest))
			_ = p.session.SendDatagram(rest[lengthSize:end]) // read finds any failure
			rest = rest[end:]
		}
	}
}

// read gives away each datagram until the connection ends. The error is io.EOF if the other end closed it.
func (p *peer) read(deliver func(datagram []byte)) error {
	defer p.hangUp()
	for {
		datagram, err := p.session.ReceiveDatagram(context.Background())
		if err != nil {
			return err
		}
		if len(datagram) == 0 {
			return io.EOF
		}
		deliver(datagram)
	}
}
