package udp

import (
	"errors"
	"net"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A control is the one control message that travels with a datagram under a
// wildcard bind. It names the local address, so that a reply leaves from the
// address that the client dialled. An IPv6 socket gives IPv4 addresses mapped.
type control struct {
	header unix.Cmsghdr
	info   unix.Inet6Pktinfo // or the shorter unix.Inet4Pktinfo
}

func (c *control) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(c)), unsafe.Sizeof(*c))
}

func (c *control) info4() *unix.Inet4Pktinfo {
	return (*unix.Inet4Pktinfo)(unsafe.Pointer(&c.info))
}

// local reads the address, after the kernel has filled size bytes.
func (c *control) local(size int) netip.Addr {
	switch {
	case size == 0:
		return netip.Addr{}
	case c.header.Level == unix.IPPROTO_IP:
		return netip.AddrFrom4(c.info4().Spec_dst)
	default:
		return netip.AddrFrom16(c.info.Addr)
	}
}

// from returns the message that sends from local, or none for the zero address.
func (c *control) from(local netip.Addr) []byte {
	var size int
	switch {
	case !local.IsValid():
		return nil
	case local.Is4():
		c.header.Level, c.header.Type, size = unix.IPPROTO_IP, unix.IP_PKTINFO, unix.SizeofInet4Pktinfo
		*c.info4() = unix.Inet4Pktinfo{Spec_dst: local.As4()}
	default:
		c.header.Level, c.header.Type, size = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, unix.SizeofInet6Pktinfo
		c.info = unix.Inet6Pktinfo{Addr: local.As16()}
	}
	c.header.SetLen(unix.CmsgLen(size))
	return c.bytes()[:unix.CmsgSpace(size)]
}

// reportLocal makes the kernel attach a control to each datagram received.
func reportLocal(conn *net.UDPConn) error { return withDescriptor(conn, reportLocalOn) }

func reportLocalOn(fd int) error {
	family, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if err != nil {
		return err
	}
	if family == unix.AF_INET {
		return unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
	}
	return unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
}

func withDescriptor(conn *net.UDPConn, use func(fd int) error) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var useErr error
	err = raw.Control(func(fd uintptr) { useErr = use(int(fd)) })
	return errors.Join(err, useErr)
}
