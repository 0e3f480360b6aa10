package websocket

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gobwas/ws"

	"github.com/sametick/sametick/internal/transport"
)

// A transcript is a stream and a receiver that write down what they are told.
type transcript struct {
	stream
	packets []string
	written []byte
}

func (s *transcript) Receive(packet []byte) { s.packets = append(s.packets, string(packet)) }
func (s *transcript) Closed()               {}
func (s *transcript) write(frames []byte)   { s.written = append(s.written, frames...) }
func (s *transcript) finish(last []byte)    { s.write(last) }
func (s *transcript) busy() bool            { return false }

func decodeInPieces(t *testing.T, input []byte, size int) *transcript {
	s := new(transcript)
	c := &conn{loop: &loop{dropped: new(atomic.Uint64)}, stream: s, receiver: s}
	for piece := range slices.Chunk(input, size) {
		c.receive(slices.Concat(c.partial, piece))
		if c.closed {
			break
		}
		if len(c.partial) >= maxFrameSize {
			t.Fatalf("%d bytes kept, which is more than a frame", len(c.partial))
		}
	}
	c.loop.Flush()
	return s
}

func FuzzFrames(f *testing.F) {
	f.Add(binaryFrame(strings.Repeat("x", transport.MaxPacket)), uint8(0))
	f.Add(slices.Concat(frame(ws.OpBinary, false, "a"), frame(ws.OpPing, true, "b"),
		frame(ws.OpContinuation, true, "c"), frame(ws.OpClose, true, "\x03\xe8")), uint8(2))
	f.Fuzz(func(t *testing.T, input []byte, size uint8) {
		whole, split := decodeInPieces(t, input, len(input)+1), decodeInPieces(t, input, int(size)+1)
		if !slices.Equal(whole.packets, split.packets) || !bytes.Equal(whole.written, split.written) {
			t.Fatalf("whole: %q and %x; in pieces: %q and %x", whole.packets, whole.written, split.packets, split.written)
		}
		// The library must find the same messages.
		reader := bytes.NewReader(input)
		for _, packet := range whole.packets {
			var want []byte
			for final := false; !final || len(want) == 0; {
				f, err := readFrame(reader)
				if err != nil {
					t.Fatalf("delivered %q, where the library finds %v", packet, err)
				}
				if f.Header.OpCode.IsData() {
					want, final = append(want, ws.UnmaskFrame(f).Payload...), f.Header.Fin
				}
			}
			if packet != string(want) || len(packet) > transport.MaxPacket {
				t.Fatalf("delivered %q; the library finds %q", packet, want)
			}
		}
	})
}
