//go:build unix

package udp

import (
	"net"
	"syscall"
)

// writeWithoutWaiting returns a write that fails where conn's own would wait
// for room in the socket's buffer. One goroutine at a time calls it.
func writeWithoutWaiting(conn net.Conn) func(datagram []byte) error {
	socket, _ := conn.(*net.UDPConn)
	raw, rawErr := socket.SyscallConn()
	var (
		pending []byte
		result  error
	)
	attempt := func(fd uintptr) (done bool) {
		_, result = syscall.Write(int(fd), pending)
		return true
	}
	return func(datagram []byte) error {
		if rawErr != nil {
			return rawErr
		}
		pending = datagram
		if err := raw.Write(attempt); err != nil {
			return err
		}
		return result
	}
}
