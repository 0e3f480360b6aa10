package websocket

import (
	"io"
	"net"
	"sync"

	"github.com/sametick/sametick/internal/transport"
)

const (
	// chunkSize, in bytes, times maxChunks is what is read ahead of the loop.
	chunkSize = 2 << 10
	maxChunks = 16
	// maxUnwritten is the bytes waiting for the writer at which a socket is behind.
	maxUnwritten = 16 << 10
)

// A portableStream works on any net.Conn, with a goroutine each way.
type portableStream struct {
	socket net.Conn
	crew   *crew
	transport.Meter

	chunks chan []byte // closed when the socket ends
	chunk  []byte      // the part that the loop has yet to read

	mu        sync.Mutex
	unwritten []byte
	wake      chan struct{} // closed by finish
	written   chan struct{} // closed after the last write
}

func newPortableStream(socket net.Conn, crew *crew) *portableStream {
	s := &portableStream{
		socket: socket, crew: crew,
		chunks: make(chan []byte, maxChunks), wake: make(chan struct{}, 1), written: make(chan struct{}),
	}
	crew.running.Go(s.readSocket)
	crew.running.Go(s.writeSocket)
	return s
}

func (s *portableStream) readSocket() {
	defer close(s.chunks)
	buffer := make([]byte, chunkSize)
	for {
		n, err := s.socket.Read(buffer)
		if n > 0 {
			s.chunks <- append([]byte(nil), buffer[:n]...)
		}
		if err != nil {
			return
		}
	}
}

func (s *portableStream) writeSocket() {
	defer close(s.written)
	var frames []byte
	for open := true; open; {
		_, open = <-s.wake
		s.mu.Lock()
		frames, s.unwritten = s.unwritten, frames[:0]
		s.mu.Unlock()
		if len(frames) == 0 {
			continue
		}
		if _, err := s.socket.Write(frames); err != nil {
			return
		}
		s.mu.Lock()
		s.Behind(len(s.unwritten) > 0)
		s.mu.Unlock()
	}
	if half, ok := s.socket.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite() // the peer may be gone already
	}
}

func (s *portableStream) read(p []byte) (int, error) {
	n := 0
	for n < len(p) {
		if len(s.chunk) == 0 {
			select {
			case s.chunk = <-s.chunks:
				if s.chunk == nil {
					return n, io.EOF
				}
			default:
				return n, nil
			}
		}
		copied := copy(p[n:], s.chunk)
		n, s.chunk = n+copied, s.chunk[copied:]
	}
	return n, nil
}

func (s *portableStream) write(frames []byte) {
	s.mu.Lock()
	if len(s.unwritten) < maxUnwritten {
		s.unwritten = append(s.unwritten, frames...)
		s.Behind(true)
	} else {
		s.Fail()
	}
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// busy is always true, since nothing announces a chunk.
func (s *portableStream) busy() bool { return true }

func (s *portableStream) finish(last []byte) {
	s.mu.Lock()
	s.unwritten = append(s.unwritten, last...)
	s.mu.Unlock()
	close(s.wake)
	s.crew.linger(beneathTLS(s.socket), func() {
		for open := true; open; {
			_, open = <-s.chunks
		}
		<-s.written
	})
}
