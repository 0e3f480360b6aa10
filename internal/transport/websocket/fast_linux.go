package websocket

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// maxUnsent is the bytes not yet on the wire at which the kernel takes no more.
	maxUnsent = 8 << 10
	// maxBacklog, in bytes, is one write with room for TLS's own records.
	maxBacklog = 2 * outputSize
)

// errNothingYet is a net.Error that is Temporary, so crypto/tls survives it.
var errNothingYet error = unix.EAGAIN

var errBacklog = errors.New("websocket: the peer asks for replies and takes none")

func limitUnsent(tcp *net.TCPConn) {
	if raw, err := tcp.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, maxUnsent)
		})
	}
}

// A fastStream is a socket in a watcher, with or without TLS over it.
type fastStream struct {
	descriptor
	secure  *tls.Conn // reads and writes through descriptor
	filled  bool      // the last read may have left bytes in secure
	watcher *watcher
	conn    *conn
}

func (s *fastStream) read(p []byte) (n int, err error) {
	s.catchUp()
	s.allowance = len(p)
	for n < len(p) && err == nil {
		var got int
		if s.secure != nil {
			got, err = s.secure.Read(p[n:])
		} else {
			got, err = s.Read(p[n:])
		}
		n += got
	}
	if s.filled = err == nil; errors.Is(err, errNothingYet) {
		return n, nil
	}
	return n, err
}

func (s *fastStream) write(frames []byte) {
	if s.catchUp(); len(s.backlog) == 0 {
		s.force(frames)
	} else {
		s.meter.Fail()
	}
}

// Pressure is full with any backlog, since the kernel's own queue is ahead of that.
func (s *fastStream) Pressure() transport.Pressure {
	p := s.meter.Pressure()
	p.Full = len(s.backlog) > 0
	return p
}

// force writes even if the socket is behind.
func (s *fastStream) force(frames []byte) {
	if s.secure != nil {
		_, _ = s.secure.Write(frames)
	} else {
		_, _ = s.Write(frames)
	}
}

func (s *fastStream) busy() bool { return s.readable || s.filled || len(s.backlog) > 0 }

// finish gives the socket back to Go's poller, to linger away from the loop.
func (s *fastStream) finish(last []byte) {
	s.force(last)
	if s.secure != nil {
		_ = s.secure.CloseWrite()
	}
	s.watcher.forget(s.fd)
	file, rest := os.NewFile(uintptr(s.fd), "websocket"), s.backlog
	s.conn.loop.crew.linger(file, func() {
		_, _ = file.Write(rest)
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _ = unix.Shutdown(int(fd), unix.SHUT_WR) })
		}
		_, _ = io.Copy(io.Discard, file)
	})
}

// A descriptor reads and writes a non-blocking socket with raw system calls.
type descriptor struct {
	fd        int
	readable  bool   // the kernel may hold bytes
	ending    bool   // an end or an error follows them, and gets no event of its own
	allowance int    // bytes left of this Poll's share
	backlog   []byte // what the kernel has not taken of earlier writes
	meter     transport.Meter
}

// transfer uses recvfrom and sendto, which skip the file layer of read and write.
func (d *descriptor) transfer(call uintptr, p []byte) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(call, uintptr(d.fd),
		uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), unix.MSG_NOSIGNAL, 0, 0)
	return int(n), errno
}

// Read takes a short read to mean an empty socket, and so saves asking again.
func (d *descriptor) Read(p []byte) (int, error) {
	p = p[:min(len(p), d.allowance)]
	if !d.readable || len(p) == 0 {
		return 0, errNothingYet
	}
	n, errno := d.transfer(unix.SYS_RECVFROM, p)
	switch {
	case errno == unix.EAGAIN:
		d.readable = false
		return 0, errNothingYet
	case errno != 0 || n == 0:
		return 0, io.EOF
	}
	d.allowance -= n
	d.readable = n == len(p) || d.ending
	return n, nil
}

// Write takes all of p, since TLS cannot resume a record.
func (d *descriptor) Write(p []byte) (int, error) {
	rest := p
	if len(d.backlog) == 0 {
		rest = p[d.send(p):]
	}
	if len(d.backlog)+len(rest) > maxBacklog {
		return 0, errBacklog
	}
	if len(rest) > 0 {
		d.backlog = append(d.backlog, rest...)
		d.meter.Behind(true)
	}
	return len(p), nil
}

func (d *descriptor) catchUp() {
	if len(d.backlog) > 0 {
		d.backlog = append(d.backlog[:0], d.backlog[d.send(d.backlog):]...)
		d.meter.Behind(len(d.backlog) > 0)
	}
}

// send returns how much of p is done with. A broken socket swallows it all.
func (d *descriptor) send(p []byte) int {
	n, errno := d.transfer(unix.SYS_SENDTO, p)
	switch errno {
	case 0:
		return n
	case unix.EAGAIN, unix.ENOBUFS, unix.ENOMEM:
		return 0
	default:
		return len(p)
	}
}
