package websocket

import (
	"crypto/tls"
	"net"
	"unsafe"

	"golang.org/x/sys/unix"
)

// eventBatch is the most sockets that one system call reports.
const eventBatch = 256

// A watcher is one loop's epoll. It is edge-triggered, which spares the kernel
// a second look at each socket; a stream left with bytes says so by being busy.
type watcher struct {
	fd      int
	streams []*fastStream // by descriptor
	events  [eventBatch]unix.EpollEvent
}

// newWatcher returns nil if the kernel refuses.
func newWatcher() *watcher {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil
	}
	return &watcher{fd: fd}
}

// adopt takes socket out of Go's poller. If it cannot, it returns nil and
// leaves socket as it was.
func (w *watcher) adopt(socket net.Conn, c *conn) stream {
	tcp := tcpOf(socket)
	secure, _ := socket.(*tls.Conn)
	diversion, _ := beneathTLS(socket).(*divertible)
	if tcp == nil || secure != nil && diversion == nil {
		return nil
	}
	fd, ok := duplicate(tcp)
	if !ok {
		return nil
	}
	event := unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLRDHUP | unix.EPOLLET, Fd: int32(fd)}
	if unix.EpollCtl(w.fd, unix.EPOLL_CTL_ADD, fd, &event) != nil {
		_ = unix.Close(fd)
		return nil
	}
	_ = tcp.Close() // the duplicate keeps the connection open
	s := &fastStream{descriptor: descriptor{fd: fd, readable: true}, secure: secure, watcher: w, conn: c}
	if secure != nil {
		diversion.bytes = &s.descriptor
	}
	if missing := fd + 1 - len(w.streams); missing > 0 {
		w.streams = append(w.streams, make([]*fastStream, missing)...)
	}
	w.streams[fd] = s
	return s
}

func duplicate(tcp *net.TCPConn) (fd int, ok bool) {
	raw, err := tcp.SyscallConn()
	if err != nil {
		return 0, false
	}
	var dupErr error
	err = raw.Control(func(original uintptr) { fd, dupErr = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, err == nil && dupErr == nil
}

// collect schedules the connections that have news.
func (w *watcher) collect() {
	for range len(w.streams)/eventBatch + 1 {
		n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(w.fd),
			uintptr(unsafe.Pointer(&w.events[0])), eventBatch, 0, 0, 0)
		if errno != 0 {
			return
		}
		for _, event := range w.events[:n] {
			s := w.streams[event.Fd]
			s.readable = true
			s.ending = s.ending || event.Events != unix.EPOLLIN
			s.conn.loop.schedule(s.conn)
		}
		if n < eventBatch {
			return
		}
	}
}

func (w *watcher) forget(fd int) {
	_ = unix.EpollCtl(w.fd, unix.EPOLL_CTL_DEL, fd, nil) // cannot fail for what adopt added
	w.streams[fd] = nil
}

func (w *watcher) close() { _ = unix.Close(w.fd) }
