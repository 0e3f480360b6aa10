package transporttest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/transport"
)

// Dial connects to the server under test.
type Dial func(ticket transport.Ticket) (transport.Pipe, error)

// Join connects a new client to a loop, until the test ends.
func (h *Host) Join(dial Dial, loop int) (*Peer, transport.Pipe) {
	h.t.Helper()
	peer := h.Invite(loop)
	pipe, err := dial(peer.Ticket)
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(pipe.Close)
	peer.AwaitOpen()
	return peer, pipe
}

// Expect checks that a pipe's next packets are these.
func Expect(t testing.TB, pipe transport.Pipe, want ...string) {
	t.Helper()
	defer time.AfterFunc(Patience, pipe.Close).Stop()
	for _, w := range want {
		if got, err := pipe.Receive(); err != nil || string(got) != w {
			t.Fatalf("the client received %q, %v; want %q", got, err, w)
		}
	}
}

func expectEnd(t *testing.T, pipe transport.Pipe) {
	t.Helper()
	watchdog := time.AfterFunc(Patience, pipe.Close)
	got, err := pipe.Receive()
	if !watchdog.Stop() || err == nil {
		t.Fatalf("the client received %q, %v; want the end of the connection", got, err)
	}
}

// Exchange checks that a packet gets through each way.
func (h *Host) Exchange(peer *Peer, pipe transport.Pipe) {
	h.t.Helper()
	pipe.Send([]byte("up"))
	peer.Expect("up")
	peer.Conn.Send([]byte("down"))
	h.Tick()
	Expect(h.t, pipe, "down")
}

// Contract tests a transport against the promises of package transport.
func Contract(t *testing.T, start func(*testing.T) (*Host, Dial)) {
	for name, test := range map[string]func(*testing.T, *Host, Dial){
		"packets of every size arrive whole":         everySize,
		"each client hears only its own packets":     manyClients,
		"a ticket works once":                        ticketOnce,
		"a server's last packets precede its close":  serverCloses,
		"a client's last packets precede its close":  clientCloses,
		"a receiver that closes hears nothing more":  closeInReceive,
		"closing a pipe wakes its Receive":           closeWakes,
		"closing the server ends its connections":    shutdown,
		"empty and oversized packets do not get out": unsendable,
	} {
		t.Run(name, func(t *testing.T) {
			host, dial := start(t)
			test(t, host, dial)
		})
	}
}

func everySize(t *testing.T, h *Host, dial Dial) {
	peer, pipe := h.Join(dial, 0)
	text := strings.Repeat("0123456789abcdefg", transport.MaxPacket)
	for _, size := range []int{1, 2, 15, 16, 17, 125, 126, 127, 255, 256, transport.MaxPacket} {
		echoed := false
		peer.OnPacket = func(packet []byte) { peer.Conn.Send(packet); echoed = true }
		pipe.Send([]byte(text[:size]))
		h.Until("the packet", func() bool { return echoed })
		Expect(t, pipe, text[:size])
	}
	if dropped := h.Server.Dropped(); dropped != 0 {
		t.Errorf("%d drops of good traffic", dropped)
	}
}

func manyClients(t *testing.T, h *Host, dial Dial) {
	const clients = 4 * Loops
	var (
		peers [clients]*Peer
		pipes [clients]transport.Pipe
	)
	for i := range clients {
		peers[i], pipes[i] = h.Join(dial, i%Loops)
		pipes[i].Send(fmt.Append(nil, "from ", i))
	}
	for i, peer := range peers {
		peer.Expect(fmt.Sprint("from ", i))
	}
	// These are more than a loop gathers at once, and come interleaved.
	const rounds = 20
	packet := func(client, round int) string { return fmt.Sprintf("%250d %250d", client, round) }
	for round := range rounds {
		for i, peer := range peers {
			peer.Conn.Send([]byte(packet(i, round)))
		}
	}
	h.Tick()
	for i, pipe := range pipes {
		for round := range rounds {
			Expect(t, pipe, packet(i, round))
		}
	}
}

func ticketOnce(t *testing.T, h *Host, dial Dial) {
	peer, pipe := h.Join(dial, 1)
	for _, ticket := range []transport.Ticket{peer.Ticket, {}} {
		if _, err := dial(ticket); err == nil || !strings.Contains(err.Error(), "refused the ticket") {
			t.Errorf("dialling with a bad ticket: %v; want a refusal", err)
		}
	}
	h.Exchange(peer, pipe)
}

func serverCloses(t *testing.T, h *Host, dial Dial) {
	peer, pipe := h.Join(dial, 1)
	pipe.Send([]byte("never read"))
	peer.Conn.Send([]byte("one"))
	peer.Conn.Send([]byte("two"))
	peer.Conn.Close()
	peer.Conn.Close()
	peer.Conn.Send([]byte("too late"))
	h.Tick()
	Expect(t, pipe, "one", "two")
	expectEnd(t, pipe)
	h.Exchange(h.Join(dial, 1))
	if len(peer.Packets) > 0 || peer.Ended {
		t.Errorf("after Close the receiver heard %q, and Closed: %v", peer.Packets, peer.Ended)
	}
}

func clientCloses(_ *testing.T, h *Host, dial Dial) {
	peer, pipe := h.Join(dial, 2)
	pipe.Send([]byte("one"))
	pipe.Send([]byte("two"))
	pipe.Close()
	pipe.Close()
	pipe.Send([]byte("too late"))
	h.Until("the close", func() bool { return peer.Ended })
	peer.Conn.Send([]byte("to nobody"))
	peer.Conn.Close()
	peer.Expect("one", "two")
}

func closeInReceive(t *testing.T, h *Host, dial Dial) {
	peer, pipe := h.Join(dial, 0)
	heard := 0
	peer.OnPacket = func([]byte) { heard++; peer.Conn.Close() }
	pipe.Send([]byte("one"))
	pipe.Send([]byte("two"))
	pipe.Close()
	h.Until("a packet", func() bool { return heard > 0 })
	h.Exchange(h.Join(dial, 0))
	if heard != 1 || peer.Ended {
		t.Errorf("the receiver heard %d packets, and Closed: %v; want 1, false", heard, peer.Ended)
	}
}

func closeWakes(t *testing.T, h *Host, dial Dial) {
	_, pipe := h.Join(dial, 0)
	woken := make(chan error, 1)
	go func() {
		_, err := pipe.Receive()
		woken <- err
	}()
	time.Sleep(time.Millisecond) // most often, long enough for Receive to be waiting
	pipe.Close()
	select {
	case err := <-woken:
		if err == nil {
			t.Error("Receive succeeded on a closed pipe")
		}
	case <-time.After(Patience):
		t.Error("Receive slept on")
	}
}

func shutdown(t *testing.T, h *Host, dial Dial) {
	peer, pipe := h.Join(dial, 2)
	peer.Conn.Send([]byte("goodbye"))
	if err := errors.Join(h.Server.Close(), h.Server.Close()); err != nil {
		t.Fatal(err)
	}
	Expect(t, pipe, "goodbye")
	expectEnd(t, pipe)
}

func unsendable(_ *testing.T, h *Host, dial Dial) {
	peer, pipe := h.Join(dial, 0)
	for _, packet := range [][]byte{nil, make([]byte, transport.MaxPacket+1)} {
		pipe.Send(packet)
		peer.Conn.Send(packet)
	}
	h.Exchange(peer, pipe)
}
