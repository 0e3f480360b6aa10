package udp

import (
	"bytes"
	"errors"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/transport"
)

func TestARepeatedHelloGetsTheSameWelcomeAtTheSameAddressOnly(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		w, stranger := r.newWire(), r.newWire()
		shake := r.newInitiator(r.Invite(0))
		w.put(shake.hello)
		lost := w.get()
		stranger.put(shake.hello)
		w.put(shake.hello)
		again := w.get()
		if !bytes.Equal(lost, again) || len(again) > len(shake.hello) {
			t.Fatalf("a hello of %d bytes drew %x, then %x", len(shake.hello), lost, again)
		}
		if _, _, err := shake.finish(again); err != nil {
			t.Fatal(err)
		}
		r.expectDropped(1)
		stranger.expectSilence()
	})
}

func TestAConnectionOpensOnItsFirstAuthenticData(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		p := r.shake(1)
		forged := p.data("forged")
		forged[len(forged)-1]++
		p.put(forged)
		r.expectDropped(1)
		if p.peer.Conn != nil {
			t.Fatal("the connection opened without proof")
		}
		p.put(p.data("proof"))
		p.peer.Expect("proof")
	})
}

// A bench is a gate and a loop without sockets or a clock. It admits any ticket.
type bench struct {
	*gate
	t        testing.TB
	now      time.Time
	admitted int
	opened   int
	replies  [][]byte
}

func newBench(t testing.TB) *bench {
	key, err := cipherSuite().GenerateKeypair(bytes.NewReader(make([]byte, keySize)))
	if err != nil {
		t.Fatal(err)
	}
	b, dropped := &bench{t: t, now: time.Unix(0, 0)}, new(atomic.Uint64)
	admit := func(transport.Ticket) (int, func(transport.Conn) transport.Receiver, bool) {
		b.admitted++
		return 0, func(transport.Conn) transport.Receiver { b.opened++; return deaf{} }, true
	}
	reply := func(datagram []byte, _ *route) { b.replies = append(b.replies, datagram) }
	b.gate = newGate(key, admit, []*loop{{socket: new(portableSocket), dropped: dropped}}, reply, dropped)
	return b
}

type deaf struct{}

func (deaf) Receive([]byte) {}
func (deaf) Closed()        {}

func from(host string) *route { return &route{peer: netip.AddrPortFrom(netip.MustParseAddr(host), 1)} }

func (b *bench) hello() *initiator {
	shake, err := newInitiator(b.key.Public, transport.Ticket{})
	if err != nil {
		b.t.Fatal(err)
	}
	return shake
}

func (b *bench) connect(host string) (*puppet, error) {
	shake := b.hello()
	b.replies = nil
	if b.receive(shake.hello, from(host), b.now); len(b.replies) == 0 {
		return nil, errNoWelcome
	}
	keys, id, err := shake.finish(b.replies[0])
	return &puppet{session: keys, id: id}, err
}

func TestClientsThatNeverSendDataExpire(t *testing.T) {
	b := newBench(t)
	l := b.loops[0]
	prompt, errPrompt := b.connect("127.0.0.1")
	late, errLate := b.connect("127.0.0.1")
	if err := errors.Join(errPrompt, errLate); err != nil {
		t.Fatal(err)
	}
	b.expire(b.now.Add(9 * time.Second))
	l.receive(prompt.data("in time"), from("127.0.0.1"))
	b.expire(b.now.Add(11 * time.Second))
	l.receive(prompt.data("still open"), from("127.0.0.1"))
	l.receive(late.data("too late"), from("127.0.0.1"))
	if b.opened != 1 || b.dropped.Load() != 1 {
		t.Errorf("%d opened and %d dropped; want one each", b.opened, b.dropped.Load())
	}
	if len(b.welcomes) != 0 || l.slots[late.id.slot()].Load() != nil {
		t.Error("the expired client's welcome or slot is still held")
	}
}

func TestAFloodOfHellosIsPacedAndSparesOtherHosts(t *testing.T) {
	b := newBench(t)
	const flooder = "127.0.0.66"
	junk := b.hello().hello
	junk[len(junk)-1]++
	for range 2 * handshakeBurst {
		b.receive(junk, from(flooder), b.now)
	}
	if _, err := b.connect(flooder); err == nil {
		t.Error("the flooding host was served beyond its budget")
	}
	other := netip.MustParseAddr("127.0.0.1")
	for b.trustedAt(other) == b.trustedAt(from(flooder).peer.Addr()) {
		other = other.Next()
	}
	if _, err := b.connect(other.String()); err != nil {
		t.Errorf("another host, during the flood: %v", err)
	}
	b.now = b.now.Add(time.Second)
	if _, err := b.connect(flooder); err != nil {
		t.Errorf("a second after the flood: %v", err)
	}
}

func TestPaceAllowsABurstAndThenItsRate(t *testing.T) {
	p, now, allowed := pace{interval: 10 * time.Millisecond}, time.Unix(0, 0), 0
	for range 1000 {
		if p.take(now, 5) {
			allowed++
		}
		now = now.Add(time.Millisecond)
	}
	if allowed != 5+100 {
		t.Errorf("%d events in a second; want the burst of 5, and 100", allowed)
	}
}

func TestAFullLoopSaysSo(t *testing.T) {
	b := newBench(t)
	taken := new(conn)
	for i := range maxSlots {
		b.loops[0].slots[i].Store(taken)
	}
	if _, err := b.connect("127.0.0.1"); !errors.Is(err, errFull) {
		t.Errorf("got %v; want %v", err, errFull)
	}
}

func FuzzHello(f *testing.F) {
	good := newBench(f).hello().hello
	f.Add(good)
	f.Add(good[:noticeSize])
	f.Add(append([]byte{kindHello, version + 1}, good[helloHeaderSize:]...))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		b := newBench(t)
		b.receive(datagram, from("127.0.0.1"), b.now)
		if len(b.replies) > 1 || len(b.replies) == 1 && len(b.replies[0]) > len(datagram) {
			t.Errorf("%d bytes drew %x", len(datagram), b.replies)
		}
		if b.admitted+int(b.dropped.Load()) != 1 {
			t.Errorf("admitted %d times and dropped %d; want one or the other", b.admitted, b.dropped.Load())
		}
	})
}

func FuzzWelcome(f *testing.F) {
	f.Add(append([]byte{kindWelcome}, make([]byte, welcomeSize-1)...))
	f.Add(append([]byte{kindWelcome}, bytes.Repeat([]byte{9}, welcomeSize-1)...))
	f.Add(append([]byte{kindVersion}, make([]byte, noticeSize-1)...))
	f.Fuzz(func(t *testing.T, forged []byte) {
		b := newBench(t)
		shake := b.hello()
		b.receive(shake.hello, from("127.0.0.1"), b.now)
		if _, _, err := shake.finish(forged); !errors.Is(err, errNoWelcome) {
			t.Fatalf("a forged reply gave %v", err)
		}
		if _, _, err := shake.finish(b.replies[0]); err != nil {
			t.Fatalf("the true welcome, after a forged one: %v", err)
		}
	})
}

func FuzzSealedDatagram(f *testing.F) {
	b := newBench(f)
	p, err := b.connect("127.0.0.1")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(append([]byte{kindData}, make([]byte, upOverhead)...))
	f.Add(append([]byte{kindClose, 0, 0xff, 0xff}, make([]byte, upOverhead)...))
	f.Fuzz(func(t *testing.T, forged []byte) {
		before := b.dropped.Load()
		if _, _, ok := p.opener.open(bytes.Clone(forged), downHeaderSize); ok {
			t.Error("the client took a forged datagram")
		}
		b.loops[0].receive(bytes.Clone(forged), from("127.0.0.1"))
		b.loops[0].receive(p.data("good"), from("127.0.0.1"))
		if dropped := b.dropped.Load() - before; dropped != 1 {
			t.Errorf("of a forged datagram and a good one, %d were dropped", dropped)
		}
	})
}
