package udp

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/sametick/sametick/internal/transport"
)

// batchSize is the most datagrams in one system call. The runtime cannot
// preempt a raw call, so each is kept to a fraction of a millisecond.
const batchSize = 64

// A fastSocket is one loop's non-blocking socket, which Go's poller never sees.
type fastSocket struct {
	fd       int
	wildcard bool
	queued   int // messages in out
	from     route
	meters   [batchSize]*transport.Meter // of the messages in out
	in, out  batch
}

// A batch is the argument of recvmmsg or sendmmsg, and all that it points to.
type batch struct {
	headers  [batchSize]mmsghdr
	messages [batchSize]message
}

type mmsghdr struct {
	unix.Msghdr
	size uint32
}

// A message keeps its parts together, so that a short one takes few cache lines.
type message struct {
	vector  unix.Iovec
	control control
	peer    sockaddr
	bytes   [readSize]byte
}

func newFastSocket(fd int, wildcard bool) *fastSocket {
	s := &fastSocket{fd: fd, wildcard: wildcard}
	for _, b := range []*batch{&s.in, &s.out} {
		for i := range batchSize {
			h, m := &b.headers[i], &b.messages[i]
			m.vector.Base = &m.bytes[0]
			m.vector.SetLen(readSize)
			h.Iov, h.Name = &m.vector, (*byte)(unsafe.Pointer(&m.peer))
			h.SetIovlen(1)
			if wildcard {
				h.Control = &m.control.bytes()[0]
			}
			s.offerRoom(h, m)
		}
	}
	return s
}

// offerRoom restores the lengths that the kernel overwrites when it receives.
func (s *fastSocket) offerRoom(h *mmsghdr, m *message) {
	h.Namelen = unix.SizeofSockaddrInet6
	if s.wildcard {
		h.SetControllen(len(m.control.bytes()))
	}
}

func (s *fastSocket) transfer(call uintptr, headers []mmsghdr) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(call, uintptr(s.fd),
		uintptr(unsafe.Pointer(&headers[0])), uintptr(len(headers)), 0, 0, 0)
	return int(n), errno
}

func (s *fastSocket) drain(l *loop) {
	for range maxPoll / batchSize {
		n, errno := s.transfer(unix.SYS_RECVMMSG, s.in.headers[:])
		if errno == unix.EAGAIN {
			return
		}
		if errno != 0 {
			continue // a report about one peer, now cleared
		}
		for i := range n {
			h, m := &s.in.headers[i], &s.in.messages[i]
			s.from.peer, s.from.scope = m.peer.get()
			s.from.local = m.control.local(int(h.Controllen))
			s.offerRoom(h, m)
			l.receive(m.bytes[:h.size], &s.from)
		}
		if n < batchSize {
			return
		}
	}
}

func (s *fastSocket) send(datagram []byte, to *route) {
	h, m := &s.out.headers[s.queued], &s.out.messages[s.queued]
	m.vector.SetLen(copy(m.bytes[:], datagram))
	s.meters[s.queued] = to.meter
	h.Namelen = m.peer.set(to.peer, to.scope)
	if s.wildcard {
		h.SetControllen(len(m.control.from(to.local)))
	}
	if s.queued++; s.queued == batchSize {
		s.flush()
	}
}

func (s *fastSocket) flush() {
	for done := 0; done < s.queued; {
		n, errno := s.transfer(unix.SYS_SENDMMSG, s.out.headers[done:s.queued])
		if errno != 0 {
			// Unless the socket is full, the first has no route, and the others may.
			if n = 1; errno == unix.EAGAIN {
				n = s.queued - done
			}
			for _, meter := range s.meters[done : done+n] {
				meter.Fail()
			}
		}
		done += n
	}
	s.queued = 0
}

func (s *fastSocket) close() { _ = unix.Close(s.fd) }

// A sockaddr is the kernel's address of either family.
type sockaddr unix.RawSockaddrInet6

func (a *sockaddr) as4() *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(a))
}

// port is in the same place in both families, in network order.
func (a *sockaddr) port() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&a.Port)), unsafe.Sizeof(a.Port))
}

func (a *sockaddr) get() (peer netip.AddrPort, scope uint32) {
	port := binary.BigEndian.Uint16(a.port())
	if a.Family == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4(a.as4().Addr), port), 0
	}
	return netip.AddrPortFrom(netip.AddrFrom16(a.Addr), port), a.Scope_id
}

func (a *sockaddr) set(peer netip.AddrPort, scope uint32) (size uint32) {
	if host := peer.Addr(); host.Is4() {
		*a.as4() = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: host.As4()}
		size = unix.SizeofSockaddrInet4
	} else {
		*a = sockaddr{Family: unix.AF_INET6, Addr: host.As16(), Scope_id: scope}
		size = unix.SizeofSockaddrInet6
	}
	binary.BigEndian.PutUint16(a.port(), peer.Port())
	return size
}
