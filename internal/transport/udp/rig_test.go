package udp

import (
	"bytes"
	"fmt"
	"net"
	"runtime"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/transporttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a server, and the address at which its clients find it.
type rig struct {
	*transporttest.Host
	t      *testing.T
	server *Server
	addr   string
}

func newRig(t *testing.T, bind string, portable bool) *rig {
	t.Helper()
	host := transporttest.NewHost(t)
	s, err := Listen(bind, Config{Loops: transporttest.Loops, Admit: host.Admit, Portable: portable})
	if err != nil {
		t.Fatal(err)
	}
	host.Server = s
	if fast, want := s.inboxes == nil, !portable && runtime.GOOS == "linux"; fast != want {
		t.Fatalf("on the fast path: %v; want %v", fast, want)
	}
	return &rig{Host: host, t: t, server: s, addr: fmt.Sprint("127.0.0.1:", s.Port())}
}

func eachPath(t *testing.T, test func(t *testing.T, portable bool)) {
	t.Run("fast", func(t *testing.T) { test(t, false) })
	t.Run("portable", func(t *testing.T) { test(t, true) })
}

func eachRig(t *testing.T, test func(t *testing.T, r *rig)) {
	eachPath(t, func(t *testing.T, portable bool) { test(t, newRig(t, "127.0.0.1:0", portable)) })
}

func (r *rig) dial(ticket transport.Ticket) (transport.Pipe, error) {
	return Dial(r.t.Context(), r.addr, r.server.PublicKey(), ticket)
}

func (r *rig) expectDropped(want int) {
	r.t.Helper()
	r.Until("drops", func() bool { return r.server.Dropped() >= uint64(want) })
	if got := r.server.Dropped(); got != uint64(want) {
		r.t.Fatalf("%d datagrams dropped; want %d", got, want)
	}
}

// A wire is a bare socket aimed at the rig.
type wire struct {
	t *testing.T
	net.Conn
}

func (r *rig) newWire() wire {
	conn, err := net.Dial("udp", r.addr)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = conn.Close() })
	return wire{r.t, conn}
}

func (w wire) put(datagram []byte) {
	w.t.Helper()
	if _, err := w.Write(datagram); err != nil {
		w.t.Fatal(err)
	}
}

func (w wire) read(patience time.Duration) ([]byte, error) {
	buffer := make([]byte, 2*transport.MaxDatagram)
	if err := w.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	n, err := w.Read(buffer)
	return buffer[:n], err
}

func (w wire) get() []byte {
	w.t.Helper()
	datagram, err := w.read(transporttest.Patience)
	if err != nil {
		w.t.Fatal(err)
	}
	return datagram
}

func (w wire) expectSilence() {
	w.t.Helper()
	if datagram, err := w.read(20 * time.Millisecond); err == nil {
		w.t.Fatalf("received %x; want nothing", datagram)
	}
}

// A puppet is a client whose every datagram the test decides on.
type puppet struct {
	wire
	session
	id   connID
	peer *transporttest.Peer
}

func (r *rig) newInitiator(peer *transporttest.Peer) *initiator {
	shake, err := newInitiator(r.server.PublicKey(), peer.Ticket)
	if err != nil {
		r.t.Fatal(err)
	}
	return shake
}

// shake leaves the puppet one datagram short of an open connection.
func (r *rig) shake(loop int) *puppet {
	r.t.Helper()
	p := &puppet{wire: r.newWire(), peer: r.Invite(loop)}
	shake := r.newInitiator(p.peer)
	p.put(shake.hello)
	var err error
	if p.session, p.id, err = shake.finish(p.get()); err != nil {
		r.t.Fatal(err)
	}
	return p
}

func (r *rig) newPuppet(loop int) *puppet {
	r.t.Helper()
	p := r.shake(loop)
	p.put(p.data(""))
	p.peer.AwaitOpen()
	return p
}

func (p *puppet) seal(kind byte, body []byte) []byte { return p.sealer.seal(nil, kind, p.id[:], body) }
func (p *puppet) data(packet string) []byte          { return p.seal(kindData, []byte(packet)) }

func (p *puppet) unseal(datagram []byte, kind byte) []byte {
	p.t.Helper()
	body, _, ok := p.opener.open(bytes.Clone(datagram), downHeaderSize)
	if !ok || datagram[0] != kind {
		p.t.Fatalf("received %x, authentic: %v; want kind %d", datagram, ok, kind)
	}
	return body
}

// expectReplyOn checks which socket the server's packets go to.
func (r *rig) expectReplyOn(p *puppet, w wire) {
	r.t.Helper()
	p.peer.Conn.Send([]byte("here"))
	r.Tick()
	datagram := w.get()
	for datagram[0] == kindChallenge { // repeated, in a slow run
		datagram = w.get()
	}
	if got := p.unseal(datagram, kindData); string(got) != "here" {
		r.t.Fatalf("received %q; want here", got)
	}
}
