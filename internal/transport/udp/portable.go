package udp

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
)

// socketBuffer, in bytes, holds a tick's datagrams for thousands of clients.
// It is a limit, not an allocation, and the system may grant less.
const socketBuffer = 4 << 20

// A port is the socket in Go's poller. It carries the handshakes, and on the
// portable path everything else too.
type port struct {
	conn     *net.UDPConn
	wildcard bool
}

func listenPort(addr string) (*port, error) {
	local, err := net.ResolveUDPAddr("udp", addr)
	if err != nil {
		return nil, fmt.Errorf("udp: %w", err)
	}
	conn, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, fmt.Errorf("udp: %w", err)
	}
	// Smaller buffers only lose more in a burst.
	_, _ = conn.SetReadBuffer(socketBuffer), conn.SetWriteBuffer(socketBuffer)
	p := &port{conn: conn}
	if p.wildcard = p.address().Addr().IsUnspecified(); p.wildcard {
		if err := reportLocal(conn); err != nil {
			return nil, errors.Join(fmt.Errorf("udp: listen on %s: %w", addr, err), conn.Close())
		}
	}
	return p, nil
}

func (p *port) address() netip.AddrPort {
	local, _ := p.conn.LocalAddr().(*net.UDPAddr)
	return local.AddrPort()
}

// read visits each datagram until the port closes.
func (p *port) read(visit func(datagram []byte, from *route)) {
	var (
		buffer  [readSize]byte
		control control
		from    route
	)
	for {
		n, controlSize, _, peer, err := p.conn.ReadMsgUDPAddrPort(buffer[:], control.bytes())
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			continue // about one datagram, or an ICMP report about one peer
		}
		from = route{
			peer:  netip.AddrPortFrom(peer.Addr().WithZone(""), peer.Port()),
			zone:  peer.Addr().Zone(),
			local: control.local(controlSize),
		}
		visit(buffer[:n], &from)
	}
}

func (p *port) write(datagram []byte, to *route) {
	var control control
	peer := netip.AddrPortFrom(to.peer.Addr().WithZone(to.zone), to.peer.Port())
	if _, _, err := p.conn.WriteMsgUDPAddrPort(datagram, control.from(to.local), peer); err != nil {
		to.meter.Fail()
	}
}

// A portableSocket shares the port with the other loops. It has a goroutine to
// write, because a write to the port can block.
type portableSocket struct {
	in, out queue
	wake    chan struct{}
	done    chan struct{}
}

func newPortableSocket(p *port) *portableSocket {
	s := &portableSocket{wake: make(chan struct{}, 1), done: make(chan struct{})}
	go func() {
		defer close(s.done)
		for range s.wake {
			s.out.take(p.write)
		}
	}()
	return s
}

func (s *portableSocket) drain(l *loop) { s.in.take(l.receive) }

func (s *portableSocket) send(datagram []byte, to *route) {
	if !s.out.put(datagram, to) {
		to.meter.Fail()
	}
}

func (s *portableSocket) flush() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *portableSocket) close() {
	close(s.wake)
	<-s.done
}
