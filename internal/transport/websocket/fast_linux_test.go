// The race detector makes sync.Pool, which crypto/tls uses, drop buffers at random.

//go:build !race

package websocket

import (
	"io"
	"testing"
)

func tickAllocations(t *testing.T, way path) float64 {
	r := newRig(t, way)
	p, up, down := r.newPuppet(), binaryFrame("packet"), make([]byte, 2+len("packet"))
	echoed := false
	p.peer.OnPacket = func(packet []byte) { p.peer.Conn.Send(packet); echoed = true }
	done := func() bool { return echoed }
	return testing.AllocsPerRun(200, func() {
		echoed = false
		if _, err := p.Write(up); err != nil {
			t.Fatal(err)
		}
		r.Until("the packet", done)
		if _, err := io.ReadFull(p.reader, down); err != nil {
			t.Fatal(err)
		}
	})
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	for _, way := range []path{{}, {wrapped: true}} {
		if allocations := tickAllocations(t, way); allocations != 0 {
			t.Errorf("%+v: %v allocations a tick", way, allocations)
		}
	}
}

func TestUnderTLSOnlyTheStandardLibraryAllocates(t *testing.T) {
	// crypto/tls allocates whenever it reads its socket: once in the client, and
	// in the server once for the record and once to find that no other follows.
	const reads = 3
	if allocations := tickAllocations(t, path{secure: true, wrapped: true}); allocations > reads {
		t.Errorf("%v allocations a tick; want %d at most", allocations, reads)
	}
}
