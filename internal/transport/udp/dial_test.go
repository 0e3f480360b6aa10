package udp

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/transporttest"
)

// A nat stands between a pipe and the server. The test moves each datagram.
type nat struct {
	t      *testing.T
	inside net.PacketConn
	client net.Addr
}

func newNAT(t *testing.T, addr string) *nat {
	inside, err := net.ListenPacket("udp", addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = inside.Close() })
	return &nat{t: t, inside: inside}
}

func (n *nat) fromClient(kind byte) []byte {
	n.t.Helper()
	buffer := make([]byte, readSize)
	_ = n.inside.SetReadDeadline(time.Now().Add(transporttest.Patience))
	for {
		size, client, err := n.inside.ReadFrom(buffer)
		if err != nil {
			n.t.Fatal(err)
		}
		if n.client = client; buffer[0] == kind {
			return buffer[:size]
		}
	}
}

func (n *nat) toClient(datagram []byte) {
	n.t.Helper()
	if _, err := n.inside.WriteTo(datagram, n.client); err != nil {
		n.t.Fatal(err)
	}
}

func (n *nat) dial(r *rig, ticket transport.Ticket) (wait func() (transport.Pipe, error)) {
	var (
		pipe transport.Pipe
		err  error
		done = make(chan struct{})
	)
	go func() {
		defer close(done)
		pipe, err = Dial(n.t.Context(), n.inside.LocalAddr().String(), r.server.PublicKey(), ticket)
	}()
	return func() (transport.Pipe, error) { <-done; return pipe, err }
}

func TestAPipeOutlivesALostWelcomeAClosedPortAndANewAddress(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		n, outside, peer := newNAT(t, "127.0.0.1:0"), r.newWire(), r.Invite(1)
		wait := n.dial(r, peer.Ticket)
		outside.put(n.fromClient(kindHello))
		outside.get() // lost
		outside.put(n.fromClient(kindHello))
		n.toClient(outside.get())
		pipe, err := wait()
		if err != nil {
			t.Fatal(err)
		}
		defer pipe.Close()
		outside.put(n.fromClient(kindData))
		peer.AwaitOpen()

		// ICMP reports the closed port, once to Send and once to Receive.
		bounce := func() {
			_ = n.inside.Close()
			pipe.Send([]byte("to a closed port"))
			n.inside = newNAT(t, n.inside.LocalAddr().String()).inside
		}
		bounce()
		outside = r.newWire()
		pipe.Send([]byte("moved"))
		outside.put(n.fromClient(kindData))
		peer.Expect("moved")
		bounce()

		received := make(chan struct{})
		go func() {
			defer close(received)
			if got, err := pipe.Receive(); string(got) != "found" {
				t.Errorf("received %q, %v; want found", got, err)
			}
		}()
		defer func() { pipe.Close(); <-received }()
		n.toClient(outside.get())
		outside.put(n.fromClient(kindAnswer))
		pipe.Send([]byte("settled"))
		outside.put(n.fromClient(kindData))
		peer.Expect("settled")
		peer.Conn.Send([]byte("found"))
		r.Tick()
		n.toClient(outside.get())
		r.Until("the reply", func() bool {
			select {
			case <-received:
				return true
			default:
				return false
			}
		})
	})
}

func TestDialNamesAVersionMismatch(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		n, outside := newNAT(t, "127.0.0.1:0"), r.newWire()
		wait := n.dial(r, r.Invite(0).Ticket)
		hello := n.fromClient(kindHello)
		hello[1]++
		outside.put(hello)
		notice := outside.get()
		notice[1] = 9
		n.toClient(notice)
		if _, err := wait(); err == nil || !strings.Contains(err.Error(), "version 9 and this client 1") {
			t.Errorf("got %v; want both versions named", err)
		}
	})
}

func TestDialWithTheWrongKeyEndsWithItsContextAndSparesTheTicket(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		peer, wrong := r.Invite(0), r.server.PublicKey()
		wrong[0]++
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if _, err := Dial(ctx, r.addr, wrong, peer.Ticket); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v; want the context's deadline", err)
		}
		pipe, err := r.dial(peer.Ticket)
		if err != nil {
			t.Fatal(err)
		}
		pipe.Close()
	})
}
