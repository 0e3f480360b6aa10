//go:build !unix

package udp

import (
	"net"
	"time"
)

// writePatience is the longest wait for room in the socket's buffer.
const writePatience = 2 * time.Millisecond

// writeWithoutWaiting comes as near to its name as package net allows.
func writeWithoutWaiting(conn net.Conn) func(datagram []byte) error {
	return func(datagram []byte) error {
		if err := conn.SetWriteDeadline(time.Now().Add(writePatience)); err != nil {
			return err
		}
		_, err := conn.Write(datagram)
		return err
	}
}
