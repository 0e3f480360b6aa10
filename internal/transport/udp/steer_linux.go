package udp

import (
	"errors"

	"golang.org/x/sys/unix"
)

// openFastSockets binds a socket for each loop beside the port, and has the
// kernel steer datagrams to them. It reports false if the kernel refuses.
//
// The port was bound without SO_REUSEPORT and gets it only now. So does a
// second server's, whose bind therefore fails and cannot join this group.
func openFastSockets(p *port, loops int) ([]socket, bool) {
	var sockets []socket
	err := withDescriptor(p.conn, func(portFD int) error {
		local, err := unix.Getsockname(portFD)
		if err != nil {
			return err
		}
		if err := unix.SetsockoptInt(portFD, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1); err != nil {
			return err
		}
		for range loops {
			fd, err := bindBeside(local, p.wildcard)
			if err != nil {
				return err
			}
			sockets = append(sockets, newFastSocket(fd, p.wildcard))
		}
		program := steering(loops)
		return unix.SetsockoptSockFprog(portFD, unix.SOL_SOCKET, unix.SO_ATTACH_REUSEPORT_CBPF,
			&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})
	})
	if err != nil {
		for _, s := range sockets {
			s.close()
		}
		return nil, false
	}
	return sockets, true
}

func bindBeside(local unix.Sockaddr, wildcard bool) (int, error) {
	family := unix.AF_INET
	if _, ok := local.(*unix.SockaddrInet6); ok {
		family = unix.AF_INET6
	}
	fd, err := unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	// These only tune. Datagrams fit any path, so they may forbid fragments,
	// which saves the kernel from picking an IP id for each.
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, socketBuffer)
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, socketBuffer)
	_ = unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_MTU_DISCOVER, unix.IP_PMTUDISC_PROBE)

	err = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1)
	if err == nil && wildcard {
		err = reportLocalOn(fd)
	}
	if err == nil && wildcard && family == unix.AF_INET6 {
		// Like the port, it takes IPv4 too, whatever the system's default.
		err = unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0)
	}
	if err == nil {
		err = unix.Bind(fd, local)
	}
	if err != nil {
		return 0, errors.Join(err, unix.Close(fd))
	}
	return fd, nil
}

// steering is addressee in classic BPF. It returns a socket's place in the
// order of binding: 0 for the port, then the loops. A jump counts the
// instructions that it skips, and all lead to the last one.
func steering(loops int) []unix.SockFilter {
	const (
		loadLength  = unix.BPF_LD | unix.BPF_W | unix.BPF_LEN
		loadByte    = unix.BPF_LD | unix.BPF_B | unix.BPF_ABS
		ifAtLeast   = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
		add         = unix.BPF_ALU | unix.BPF_ADD | unix.BPF_K
		returnValue = unix.BPF_RET | unix.BPF_A
		returnK     = unix.BPF_RET | unix.BPF_K
	)
	return []unix.SockFilter{
		{Code: loadLength},
		{Code: ifAtLeast, K: upOverhead, Jf: 6},
		{Code: loadByte, K: 0},
		{Code: ifAtLeast, K: uint32(kindData), Jf: 4},
		{Code: loadByte, K: kindSize},
		{Code: ifAtLeast, K: uint32(loops), Jt: 2},
		{Code: add, K: 1},
		{Code: returnValue},
		{Code: returnK, K: 0},
	}
}
