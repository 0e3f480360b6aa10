package webtransport

import (
	"errors"
	"net"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

// readPause is how long datagrams gather in the socket after it has been emptied.
const readPause = 4 * time.Millisecond

// A pacedSocket is a UDP socket that Go's poller never sees, since that wakes a
// thread for each datagram. While they keep coming it is read once a readPause.
// It has those methods of net.UDPConn that quic-go calls.
type pacedSocket struct {
	*net.UDPConn // closed: it keeps the address, and fails the other methods
	file         *os.File
	fd           int
	batches      *ipv4.PacketConn
	emptied      bool // by the last read
	stopped      atomic.Bool
}

func listenUDP(addr string, portable bool) (net.PacketConn, error) {
	plain, err := net.ListenPacket("udp", addr)
	if err != nil || portable {
		return plain, err
	}
	s := &pacedSocket{UDPConn: plain.(*net.UDPConn)}
	raw, err := s.UDPConn.SyscallConn()
	if err == nil {
		var dupErr error
		err = raw.Control(func(fd uintptr) { s.fd, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
		err = errors.Join(err, dupErr)
	}
	if err != nil {
		return plain, nil
	}
	// NewFile keeps a blocking descriptor out of the poller. Each call asks not to wait.
	err = errors.Join(plain.Close(), unix.SetNonblock(s.fd, false))
	s.file = os.NewFile(uintptr(s.fd), "webtransport")
	if err != nil {
		return nil, errors.Join(err, s.file.Close())
	}
	s.batches = ipv4.NewPacketConn(s)
	return s, nil
}

// ReadBatch waits for at least one datagram.
func (s *pacedSocket) ReadBatch(messages []ipv4.Message, _ int) (int, error) {
	if s.emptied {
		time.Sleep(readPause)
	}
	for !s.stopped.Load() {
		if n, err := s.batches.ReadBatch(messages, unix.MSG_DONTWAIT); err == nil && n > 0 {
			s.emptied = n < len(messages)
			return n, nil
		}
		// A failure is a report about one peer, or a signal.
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}}, -1)
	}
	return 0, os.ErrDeadlineExceeded
}

// WriteMsgUDP drops a datagram that the kernel has no room for.
func (s *pacedSocket) WriteMsgUDP(datagram, control []byte, to *net.UDPAddr) (n, controlN int, err error) {
	var address unix.Sockaddr
	if ip := to.AddrPort().Addr().Unmap(); ip.Is4() { // which a socket of both families takes too
		address = &unix.SockaddrInet4{Port: to.Port, Addr: ip.As4()}
	} else {
		address = &unix.SockaddrInet6{Port: to.Port, Addr: ip.As16(), ZoneId: zoneID(to.Zone)}
	}
	if _, err = unix.SendmsgN(s.fd, datagram, control, address, unix.MSG_DONTWAIT); err != nil && !errors.Is(err, unix.EAGAIN) {
		return 0, 0, os.NewSyscallError("sendmsg", err)
	}
	return len(datagram), len(control), nil
}

func zoneID(name string) uint32 {
	if name != "" {
		if card, err := net.InterfaceByName(name); err == nil {
			return uint32(card.Index)
		}
	}
	return 0
}

// SetReadDeadline stops reading for good, which is all that quic-go uses it for.
func (s *pacedSocket) SetReadDeadline(deadline time.Time) error {
	if !deadline.IsZero() && !s.stopped.Swap(true) {
		_ = unix.Shutdown(s.fd, unix.SHUT_RD) // it wakes the poll, though it reports that there is no peer
	}
	return nil
}

func (s *pacedSocket) SetReadBuffer(size int) error {
	return unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUF, size)
}

func (s *pacedSocket) SetWriteBuffer(size int) error {
	return unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_SNDBUF, size)
}

func (s *pacedSocket) SyscallConn() (syscall.RawConn, error) { return s.file.SyscallConn() }
func (s *pacedSocket) Close() error                          { return s.file.Close() }
