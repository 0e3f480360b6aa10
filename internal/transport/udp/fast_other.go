//go:build !linux

package udp

import (
	"net"
	"net/netip"
)

func openFastSockets(*port, int) ([]socket, bool) { return nil, false }

// Here the system picks the address that a reply leaves from.
func reportLocal(*net.UDPConn) error { return nil }

type control struct{}

func (*control) bytes() []byte          { return nil }
func (*control) local(int) netip.Addr   { return netip.Addr{} }
func (*control) from(netip.Addr) []byte { return nil }
