package websocket

import (
	"crypto/tls"
	"io"
	"net"
)

// Listener wraps a TCP listener that will be put under TLS, so that its
// connections can take the fast path. Without it they take the portable one.
func Listener(l net.Listener) net.Listener { return listener{l} }

type listener struct{ net.Listener }

// Accept implements net.Listener.
func (l listener) Accept() (net.Conn, error) {
	socket, err := l.Listener.Accept()
	if tcp, ok := socket.(*net.TCPConn); ok {
		return &divertible{Conn: tcp, tcp: tcp, bytes: tcp}, err
	}
	return socket, err
}

// A divertible is a TCP connection whose bytes can be sent another way, from
// beneath a tls.Conn that is already using it. It embeds the interface, so that
// no other method of TCPConn carries bytes past the diversion.
type divertible struct {
	net.Conn
	tcp   *net.TCPConn
	bytes io.ReadWriter
}

func (d *divertible) Read(p []byte) (int, error)  { return d.bytes.Read(p) }
func (d *divertible) Write(p []byte) (int, error) { return d.bytes.Write(p) }

// CloseWrite lets net/http end a connection without a reset.
func (d *divertible) CloseWrite() error { return d.tcp.CloseWrite() }

// beneathTLS returns what carries socket's records, or socket if it is plain.
// Closing that never blocks.
func beneathTLS(socket net.Conn) net.Conn {
	if secure, ok := socket.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return socket
}

// tcpOf returns nil if socket runs over something unknown.
func tcpOf(socket net.Conn) *net.TCPConn {
	carrier := beneathTLS(socket)
	if d, ok := carrier.(*divertible); ok {
		return d.tcp
	}
	tcp, _ := carrier.(*net.TCPConn)
	return tcp
}

// tune makes packets leave at once, or be dropped here rather than grow stale
// in the kernel. A socket that refuses still works.
func tune(socket net.Conn) {
	if tcp := tcpOf(socket); tcp != nil {
		_ = tcp.SetNoDelay(true)
		limitUnsent(tcp)
	}
}
