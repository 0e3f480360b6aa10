package udp

import (
	"net/netip"
	"testing"
)

func TestASteadyTickAllocatesNothing(t *testing.T) {
	for _, bind := range []string{"127.0.0.1:0", ":0"} {
		r := newRig(t, bind, false)
		peer, pipe := r.Join(r.dial, 1)
		echoed, packet := false, make([]byte, 56)
		peer.OnPacket = func(packet []byte) { peer.Conn.Send(packet); echoed = true }
		done := func() bool { return echoed }
		allocations := testing.AllocsPerRun(200, func() {
			echoed = false
			pipe.Send(packet)
			r.Until("the packet", done)
			if _, err := pipe.Receive(); err != nil {
				t.Fatal(err)
			}
		})
		if allocations != 0 {
			t.Errorf("bound to %s: %v allocations a tick", bind, allocations)
		}
	}
}

func TestADatagramThatTheKernelRefusesDoesNotSpoilTheBatch(t *testing.T) {
	r := newRig(t, "127.0.0.1:0", false)
	p := r.newPuppet(0)
	r.server.loops[0].socket.send([]byte("to port 0"), &route{peer: netip.MustParseAddrPort("127.0.0.1:0")})
	r.expectReplyOn(p, p.wire)
}
