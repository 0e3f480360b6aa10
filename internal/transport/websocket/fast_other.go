//go:build !linux

package websocket

import "net"

// sendBuffer, in bytes, bounds what is in flight as well as what is unsent.
const sendBuffer = 32 << 10

func limitUnsent(tcp *net.TCPConn) { _ = tcp.SetWriteBuffer(sendBuffer) }

// There is no watcher here, so every stream is portable.
type watcher struct{}

func newWatcher() *watcher                    { return nil }
func (*watcher) adopt(net.Conn, *conn) stream { return nil }
func (*watcher) collect()                     {}
func (*watcher) close()                       {}
