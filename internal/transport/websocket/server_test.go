package websocket

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/transporttest"
)

func TestKeepsTheContract(t *testing.T) {
	eachPath(t, func(t *testing.T, p path) {
		transporttest.Contract(t, func(t *testing.T) (*transporttest.Host, transporttest.Dial) {
			r := newRig(t, p)
			return r.Host, r.dial
		})
	})
}

func TestABadRequestIsRefusedAndSparesTheTicket(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		good := upgradeRequest(r.Invite(0).Ticket)
		for _, c := range []struct {
			old, new string
			status   int
		}{
			{"GET", "POST", 400},
			{"HTTP/1.1", "HTTP/1.0", 400},
			{", Upgrade", "", 400},
			{"Upgrade: websocket", "Upgrade: h2c", 400},
			{"Version: 13", "Version: 8", 400},
			{"AA==", "", 400},
			{"ticket=", "ticket=AAAA", 403},
			{"ticket=", "ticket=!", 403},
			{"ticket=", "other=", 403},
			{"", "", 101},
			{"", "", 403},
		} {
			if _, status := r.request(strings.Replace(good, c.old, c.new, 1)); status != c.status {
				t.Errorf("with %q for %q: status %d; want %d", c.new, c.old, status, c.status)
			}
		}
	})
}

func TestFramesSentWithTheRequestAreKept(t *testing.T) {
	eachRig(t, func(_ *testing.T, r *rig) {
		// These are more than net/http buffers, and the last is cut short.
		long, last := strings.Repeat("x", 1000), binaryFrame("last")
		p := r.newPuppet(append(bytes.Repeat(binaryFrame(long), 5), last[:3]...)...)
		p.peer.Expect(long, long, long, long, long)
		p.put(last[3:])
		p.peer.Expect("last")
	})
}

func TestFramesMayBeCoalescedSplitAndFragmented(t *testing.T) {
	eachRig(t, func(_ *testing.T, r *rig) {
		p, long := r.newPuppet(), strings.Repeat("x", 130)
		for _, pause := range []func(){nil, r.Tick} {
			p.tcp.pause = pause
			p.put(
				binaryFrame(long),
				frame(ws.OpBinary, false, "frag"),
				frame(ws.OpPing, true, "there?"),
				frame(ws.OpContinuation, false, ""),
				frame(ws.OpPong, true, "unasked"),
				frame(ws.OpContinuation, true, "ments"),
				binaryFrame("end"),
			)
			p.peer.Expect(long, "fragments", "end")
			p.expect(ws.OpPong, []byte("there?"))
		}
	})
}

func TestABadFrameClosesOnlyItsConnection(t *testing.T) {
	full, reserved := strings.Repeat("x", transport.MaxPacket), binaryFrame("x")
	reserved[0] |= 0x40
	cases := map[string]struct {
		frames []byte
		status ws.StatusCode
	}{
		"unmasked":           {ws.MustCompileFrame(ws.NewBinaryFrame([]byte("x"))), 1002},
		"reserved bit":       {reserved, 1002},
		"reserved opcode":    {frame(3, true, "x"), 1002},
		"stray continuation": {frame(ws.OpContinuation, true, "x"), 1002},
		"unfinished message": {append(frame(ws.OpBinary, false, "x"), binaryFrame("y")...), 1002},
		"fragmented ping":    {frame(ws.OpPing, false, ""), 1002},
		"long ping":          {frame(ws.OpPing, true, full[:126]), 1002},
		"half a status":      {frame(ws.OpClose, true, "x"), 1002},
		"text":               {frame(ws.OpText, true, "x"), 1003},
		"oversized":          {binaryFrame(full + "x"), 1009},
		"oversized in parts": {append(frame(ws.OpBinary, false, full), frame(ws.OpContinuation, true, "x")...), 1009},
		"64-bit length":      {[]byte{0x82, 0xff, 0x7f}, 1009},
	}
	eachRig(t, func(t *testing.T, r *rig) {
		peer, pipe := r.Join(r.dial, 0)
		for name, c := range cases {
			before, p := r.Server.Dropped(), r.newPuppet()
			p.put(binaryFrame("before"), c.frames, binaryFrame("after"))
			r.Until("the close after: "+name, func() bool { return p.peer.Ended })
			p.peer.Expect("before")
			p.expectClose(c.status)
			if counted := r.Server.Dropped() - before; counted != 1 {
				t.Errorf("%s: counted %d times", name, counted)
			}
		}
		r.Exchange(peer, pipe)
	})
}

func TestACloseFrameIsAnsweredAndTheSocketEnds(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		p := r.newPuppet()
		p.put(frame(ws.OpClose, true, "\x03\xe9leaving"))
		r.Until("the close", func() bool { return p.peer.Ended })
		p.expectClose(1000)
		if _, err := p.reader.ReadByte(); !errors.Is(err, io.EOF) || r.Server.Dropped() != 0 {
			t.Errorf("then %v, with %d drops; want EOF and none", err, r.Server.Dropped())
		}
	})
}

func TestASocketThatEndsRightAfterItsBytesIsNoticed(t *testing.T) {
	eachRig(t, func(_ *testing.T, r *rig) {
		p := r.newPuppet()
		p.put(binaryFrame("last"))
		_ = p.tcp.Close()
		r.Until("the close", func() bool { return p.peer.Ended })
		p.peer.Expect("last")
	})
}

func TestAFloodGetsABoundedShareOfEachPoll(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		const frames = 6000
		p, one := r.newPuppet(), binaryFrame("x")
		p.put(bytes.Repeat(one, frames))
		before := 0
		r.Until("the whole flood", func() bool {
			if polled := len(p.peer.Packets) - before; polled > readShare/len(one)+1 {
				t.Fatalf("one Poll delivered %d packets", polled)
			}
			before = len(p.peer.Packets)
			return before == frames
		})
	})
}

// stall sends numbered packets, far more than sockets hold, to a client that is not reading.
func stall(r *rig, p *puppet) (sent uint32) {
	packet := make([]byte, transport.MaxPacket)
	for sent < 8000 {
		sent++
		binary.BigEndian.PutUint32(packet, sent)
		p.peer.Conn.Send(packet)
		if sent%7 == 0 {
			r.Tick()
		}
	}
	return sent
}

// readStalled returns how many numbered packets precede the first other frame.
func readStalled(p *puppet) (count uint32, other ws.Frame, err error) {
	for last := uint32(0); ; count++ {
		f, err := readFrame(p.reader)
		if err != nil || len(f.Payload) != transport.MaxPacket {
			return count, f, err
		}
		number := binary.BigEndian.Uint32(f.Payload)
		if number <= last {
			return count, f, errors.New("a packet is out of order")
		}
		last = number
	}
}

func TestAStalledClientLosesWholePacketsAndThenRecovers(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		p := r.newPuppet()
		sent := stall(r, p)
		if got := transport.PressureOf(p.peer.Conn); got.Wait == 0 || got.Failures == 0 || r.fast() && !got.Full {
			t.Errorf("the pressure is %+v; want a wait and failures", got)
		}
		done := make(chan struct{}, 1)
		go func() {
			count, other, err := readStalled(p)
			if err != nil || string(other.Payload) != "fresh" || count == 0 || count > sent/16 {
				t.Errorf("%d of %d packets, then %q, %v; want a few, then fresh", count, sent, other.Payload, err)
			}
			done <- struct{}{}
		}()
		r.Until("a fresh packet", func() bool {
			p.peer.Conn.Send([]byte("fresh"))
			return len(done) > 0
		})
		r.Until("the pressure to go", func() bool { return relieved(p.peer.Conn) })
	})
}

func relieved(conn transport.Conn) bool {
	p := transport.PressureOf(conn)
	return p.Wait == 0 && !p.Full
}

func TestAPipeIsUnderPressureUntilTheServerReads(t *testing.T) {
	r := newRig(t, path{})
	peer, pipe := r.Join(r.dial, 0)
	peer.OnPacket = func([]byte) {}
	for range 8000 {
		pipe.Send(make([]byte, transport.MaxPacket))
	}
	if got := transport.PressureOf(pipe); got.Wait == 0 || got.Failures == 0 {
		t.Errorf("the pressure is %+v; want a wait and failures", got)
	}
	r.Until("the pressure to go", func() bool { return relieved(pipe) })
}

func TestCloseFollowsTheBacklogWhileTheClientStillSends(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		p := r.newPuppet()
		stall(r, p)
		p.peer.Conn.Close()
		for range 3 {
			p.put(binaryFrame("unaware"))
			time.Sleep(time.Millisecond)
		}
		if count, other, err := readStalled(p); err != nil || other.Header.OpCode != ws.OpClose {
			t.Errorf("%d packets, then %+v, %v; want a close frame", count, other.Header, err)
		}
	})
}

type opaqueTransport struct{ http.RoundTripper }

func TestTrafficCountsFramesAndRecords(t *testing.T) {
	eachRig(t, func(t *testing.T, r *rig) {
		const recordOverhead = 5 + 1 + 16 // TLS 1.3: header, content type and tag
		for _, client := range []*http.Client{r.web.Client(), {Transport: opaqueTransport{r.web.Client().Transport}}} {
			peer, pipe := r.Join(func(ticket transport.Ticket) (transport.Pipe, error) {
				return Dial(t.Context(), r.url(), ticket, client)
			}, 0)
			wantDown, wantUp := pipe.Traffic()
			wantDown, wantUp = wantDown+int64(2+len("down")), wantUp+int64(2+4+len("up"))
			if r.secure && client == r.web.Client() {
				wantDown, wantUp = wantDown+recordOverhead, wantUp+recordOverhead
			}
			r.Exchange(peer, pipe)
			if down, up := pipe.Traffic(); down != wantDown || up != wantUp {
				t.Errorf("%d bytes down and %d up; want %d and %d", down, up, wantDown, wantUp)
			}
		}
	})
}

func TestAFailedDialDoesNotShowTheTicket(t *testing.T) {
	r := newRig(t, path{secure: true})
	_, err := Dial(t.Context(), r.url(), transport.Ticket{}, nil) // trusts no test certificate
	if err == nil || strings.Contains(err.Error(), "AAAAAAAA") {
		t.Errorf("got %v; want an error without the ticket", err)
	}
}
