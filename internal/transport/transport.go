// Package transport says what the engine asks of a datagram pipe. Its
// subpackages provide the pipes. None of them knows what a packet holds.
//
// A server has a few scheduler loops. Each connection belongs to one loop, and
// all its methods and callbacks run on that loop, so none needs a lock.
package transport

const (
	// MaxDatagram is the most bytes that a transport puts in one datagram.
	MaxDatagram = 1200
	// MaxPacket is the largest packet a transport takes: what is left of a
	// datagram after the transport's own header and tag.
	MaxPacket = MaxDatagram - 24
	// TicketSize is the length of a ticket in bytes.
	TicketSize = 16
)

// A Ticket admits one connection, once.
type Ticket = [TicketSize]byte

// Conn is the server's end of a connection.
type Conn interface {
	// Send copies a packet toward the peer, by the next Flush at the latest.
	// It never blocks: a packet that cannot go now is dropped.
	Send(packet []byte)
	// Close ends the connection after the packets already sent. Its Receiver
	// hears nothing more. Closing twice is harmless.
	Close()
}

// Receiver hears what happens to one Conn, during Poll.
type Receiver interface {
	// Receive is given a packet, which is only valid during the call.
	Receive(packet []byte)
	// Closed says that the peer or the network ended the connection.
	Closed()
}

// Admit redeems a ticket, on any goroutine. It names the loop that will own
// the connection, and a function that the loop's Poll calls once it is open.
type Admit func(ticket Ticket) (loop int, open func(Conn) Receiver, ok bool)

// Poller is one loop's share of a transport. One goroutine at a time uses it.
type Poller interface {
	// Poll delivers what has arrived, without blocking. A flood cannot keep it
	// from returning.
	Poll()
	// Flush puts on the wire what Send has queued.
	Flush()
}

// Pipe is the client's end of a connection.
type Pipe interface {
	// Send copies a packet toward the server. It never blocks, and may drop it.
	Send(packet []byte)
	// Receive waits for a packet, which is valid until the next call. It fails
	// once the connection has ended. One goroutine at a time calls it.
	Receive() ([]byte, error)
	// Close ends the connection after the packets already sent, and wakes Receive.
	Close()
	// Traffic is the bytes that the socket has carried so far, above TCP or UDP.
	Traffic() (down, up int64)
}
