//go:build !linux

package webtransport

import "net"

func listenUDP(addr string, _ bool) (net.PacketConn, error) { return net.ListenPacket("udp", addr) }
