package udp

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"syscall"
	"testing"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/transporttest"
)

func TestKeepsTheContract(t *testing.T) {
	eachPath(t, func(t *testing.T, portable bool) {
		transporttest.Contract(t, func(t *testing.T) (*transporttest.Host, transporttest.Dial) {
			r := newRig(t, "127.0.0.1:0", portable)
			return r.Host, r.dial
		})
	})
}

// A pipe's socket is connected, so it hears no reply from another address.
func TestRepliesLeaveFromTheAddressDialled(t *testing.T) {
	for _, c := range []struct{ bind, dial string }{
		{"[::1]", "::1"}, {"", "::1"}, {"", "127.0.0.1"}, {"", "127.0.0.2"}, {"0.0.0.0", "127.0.0.3"},
	} {
		t.Run(c.bind+" as "+c.dial, func(t *testing.T) {
			probe, err := net.ListenPacket("udp", net.JoinHostPort(c.dial, "0"))
			if err != nil {
				t.Skipf("this machine lacks the address: %v", err)
			}
			_ = probe.Close()
			eachPath(t, func(t *testing.T, portable bool) {
				r := newRig(t, c.bind+":0", portable)
				r.addr = net.JoinHostPort(c.dial, strconv.Itoa(r.server.Port()))
				r.Exchange(r.Join(r.dial, 1))
			})
		})
	}
}

func TestASecondServerCannotShareThePort(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		_, err := Listen(r.addr, Config{Admit: r.Admit})
		if err == nil || runtime.GOOS != "windows" && !errors.Is(err, syscall.EADDRINUSE) {
			t.Fatalf("a second Listen: %v; want address in use", err)
		}
		if err := r.server.Close(); err != nil {
			t.Fatal(err)
		}
		newRig(t, r.addr, false)
	})
}

func TestDatagramsHaveTheirDocumentedSizes(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		peer, pipe := r.Join(r.dial, 0)
		downBefore, upBefore := pipe.Traffic()
		full := string(make([]byte, transport.MaxPacket))
		pipe.Send([]byte(full))
		peer.Expect(full)
		peer.Conn.Send([]byte(full))
		r.Tick()
		transporttest.Expect(t, pipe, full)
		if down, up := pipe.Traffic(); down-downBefore != 1176+19 || up-upBefore != 1176+22 {
			t.Errorf("1,176 bytes took %d down and %d up; want 19 and 22 more", down-downBefore, up-upBefore)
		}
	})
}

func TestOvertakenDatagramsArriveAndReplaysDoNot(t *testing.T) {
	eachRig(t, func(_ *testing.T, r *rig) {
		p, stranger := r.newPuppet(1), r.newWire()
		first, second := p.data("first"), p.data("second")
		for _, datagram := range [][]byte{second, first, first, second} {
			p.put(datagram)
		}
		stranger.put(second)
		r.expectDropped(3)
		p.peer.Expect("second", "first")
		stranger.expectSilence()
	})
}

func TestAlteredAndCutDatagramsAreDroppedAndCounted(t *testing.T) {
	eachRig(t, func(_ *testing.T, r *rig) {
		p, neighbour := r.newPuppet(0), r.newPuppet(0)
		good, sent := p.data("good"), 0
		for i := range good {
			p.put(good[:i])
			for bit := range 8 {
				altered := bytes.Clone(good)
				altered[i] ^= 1 << bit
				p.put(altered)
			}
			sent += 1 + 8
			r.expectDropped(sent)
		}
		p.put(p.seal(kindData, make([]byte, transport.MaxPacket+1)))
		p.put(p.seal(kindChallenge, []byte("abc")))
		p.put(p.sealer.seal(nil, kindClose, neighbour.id[:], nil))
		r.expectDropped(sent + 3)
		p.put(good)
		p.peer.Expect("good")
		neighbour.put(neighbour.data("unharmed"))
		neighbour.peer.Expect("unharmed")
	})
}

func TestJunkIsCountedAndNeverAmplified(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		peer, pipe := r.Join(r.dial, 0)
		w, source := r.newWire(), rand.NewChaCha8([32]byte{1})
		sent := 0
		for _, size := range []int{0, 1, 2, noticeSize - 1, noticeSize, upOverhead, helloSize, helloSize + 1, 1200, 1201, 4000} {
			for kind := range kindAnswer + 2 {
				for second := range byte(3) {
					junk := make([]byte, size)
					_, _ = source.Read(junk)
					copy(junk, []byte{kind, second})
					w.put(junk)
					sent++
					if kind == kindHello && second != version && size >= noticeSize {
						if reply := w.get(); len(reply) > size {
							t.Fatalf("%d bytes drew a reply of %d", size, len(reply))
						}
					}
				}
			}
			r.expectDropped(sent)
		}
		w.expectSilence()
		r.Exchange(peer, pipe)
	})
}

func TestANewAddressIsUsedOnlyOnceProven(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		p, moved := r.newPuppet(2), r.newWire()
		shortest := p.data("")
		moved.put(shortest)
		moved.put(p.data("moved"))
		p.peer.Expect("moved")
		challenge := moved.get()
		if len(challenge) > len(shortest) {
			t.Errorf("%d bytes drew a challenge of %d", len(shortest), len(challenge))
		}
		token := p.unseal(challenge, kindChallenge)
		r.expectReplyOn(p, p.wire)

		r.newWire().put(p.seal(kindAnswer, token))
		r.expectDropped(1)
		r.expectReplyOn(p, p.wire)

		moved.put(p.seal(kindAnswer, token))
		moved.put(p.data("settled"))
		p.peer.Expect("settled")
		r.expectReplyOn(p, moved)
		p.expectSilence()
	})
}

func TestAChallengeAllowsOneGuess(t *testing.T) {
	eachRig(t, func(_ *testing.T, r *rig) {
		p, moved := r.newPuppet(0), r.newWire()
		moved.put(p.data("moved"))
		p.peer.Expect("moved")
		token := p.unseal(moved.get(), kindChallenge)
		moved.put(p.seal(kindAnswer, []byte{^token[0], token[1], token[2]}))
		moved.put(p.seal(kindAnswer, token))
		r.expectDropped(2)
		r.expectReplyOn(p, p.wire)
	})
}

func TestCountersRunPastTheirSixteenBits(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		p := r.newPuppet(0)
		c, _ := p.peer.Conn.(*conn)
		// Skipping counters is losing datagrams.
		const stride = 1<<14 - 1
		for p.sealer.counter < 3<<16 {
			for range 8 {
				packet := fmt.Sprint(p.sealer.counter)
				p.put(p.data(packet))
				p.peer.Expect(packet)
				r.expectReplyOn(p, p.wire)
			}
			p.sealer.counter += stride - 8
			c.sealer.counter += stride - 8
		}
		if dropped := r.server.Dropped(); dropped != 0 {
			t.Errorf("%d datagrams dropped", dropped)
		}
	})
}

func TestAVanishedClientDoesNotSpoilTheBatch(t *testing.T) {
	eachRig(t, func(_ *testing.T, r *rig) {
		gone, stays := r.newPuppet(0), r.newPuppet(0)
		_ = gone.Close()
		for range 3 {
			gone.peer.Conn.Send([]byte("to a closed port"))
			r.expectReplyOn(stays, stays.wire)
			stays.put(stays.data("still here"))
			stays.peer.Expect("still here")
		}
	})
}

func TestASendThatFailsIsCountedForItsOwnConnection(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		lost, fine := r.newPuppet(0), r.newPuppet(0)
		lost.peer.Conn.(*conn).route.peer = netip.MustParseAddrPort("127.0.0.1:0") // the kernel refuses it
		lost.peer.Conn.Send([]byte("nowhere"))
		r.expectReplyOn(fine, fine.wire)
		if a, b := transport.PressureOf(lost.peer.Conn), transport.PressureOf(fine.peer.Conn); a.Failures != 1 || b != (transport.Pressure{}) {
			t.Errorf("the pressures are %+v and %+v; want one failure and nothing", a, b)
		}

		_, client := r.Join(r.dial, 1)
		_ = client.(*pipe).conn.Close()
		if client.Send([]byte("nowhere")); transport.PressureOf(client).Failures != 1 {
			t.Errorf("a pipe without its socket has the pressure %+v", transport.PressureOf(client))
		}
		r.Until("room again", func() bool { return !transport.PressureOf(client).Full })
	})
}
