package websocket

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"
	"go.uber.org/goleak"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/transporttest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A path is one way to set a server up.
type path struct{ portable, secure, wrapped bool }

func (p path) fast() bool {
	return runtime.GOOS == "linux" && !p.portable && (p.wrapped || !p.secure)
}

func eachPath(t *testing.T, test func(t *testing.T, p path)) {
	for name, p := range map[string]path{
		"fast":              {},
		"fast with TLS":     {secure: true, wrapped: true},
		"portable":          {portable: true, wrapped: true},
		"portable with TLS": {secure: true},
	} {
		t.Run(name, func(t *testing.T) { test(t, p) })
	}
}

func eachRig(t *testing.T, test func(t *testing.T, r *rig)) {
	eachPath(t, func(t *testing.T, p path) { test(t, newRig(t, p)) })
}

type rig struct {
	*transporttest.Host
	path
	t   *testing.T
	web *httptest.Server
}

func newRig(t *testing.T, p path) *rig {
	host := transporttest.NewHost(t)
	s, err := NewServer(Config{Loops: transporttest.Loops, Admit: host.Admit, Portable: p.portable})
	if err != nil {
		t.Fatal(err)
	}
	host.Server = s
	web := httptest.NewUnstartedServer(s)
	if p.wrapped {
		web.Listener = Listener(web.Listener)
	}
	if p.secure {
		web.StartTLS()
	} else {
		web.Start()
	}
	t.Cleanup(web.Close)
	return &rig{Host: host, path: p, t: t, web: web}
}

func (r *rig) url() string { return strings.Replace(r.web.URL, "http", "ws", 1) }

func (r *rig) dial(ticket transport.Ticket) (transport.Pipe, error) {
	return Dial(r.t.Context(), r.url(), ticket, r.web.Client())
}

func upgradeRequest(ticket transport.Ticket) string {
	return fmt.Sprintf("GET /?ticket=%s HTTP/1.1\r\nHost: game\r\nOrigin: https://elsewhere.example\r\n"+
		"Connection: keep-alive, Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"+
		"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n", base64.RawURLEncoding.EncodeToString(ticket[:]))
}

// A puppet is a client whose every byte the test decides on.
type puppet struct {
	net.Conn
	t      *testing.T
	tcp    *dribbler
	reader *bufio.Reader
	peer   *transporttest.Peer
}

// A dribbler, once given a pause, writes byte by byte, beneath any TLS.
type dribbler struct {
	net.Conn
	pause func()
}

func (d *dribbler) Write(p []byte) (int, error) {
	if d.pause == nil {
		return d.Conn.Write(p)
	}
	for i := range p {
		if _, err := d.Conn.Write(p[i : i+1]); err != nil {
			return i, err
		}
		d.pause()
	}
	return len(p), nil
}

// request sends text on a new connection, and returns the response's status.
func (r *rig) request(text string) (*puppet, int) {
	r.t.Helper()
	socket, err := net.Dial("tcp", r.web.Listener.Addr().String())
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = socket.Close() })
	_ = socket.SetDeadline(time.Now().Add(transporttest.Patience))
	p := &puppet{t: r.t, tcp: &dribbler{Conn: socket}}
	if p.Conn = p.tcp; r.secure {
		client, _ := r.web.Client().Transport.(*http.Transport)
		p.Conn = tls.Client(p.tcp, &tls.Config{RootCAs: client.TLSClientConfig.RootCAs, ServerName: "127.0.0.1"})
	}
	p.reader = bufio.NewReader(p.Conn)
	p.put([]byte(text))
	response, err := http.ReadResponse(p.reader, nil)
	if err != nil {
		r.t.Fatal(err)
	}
	_ = response.Body.Close()
	return p, response.StatusCode
}

// newPuppet upgrades, with early in the same write as the request.
func (r *rig) newPuppet(early ...byte) *puppet {
	r.t.Helper()
	peer := r.Invite(0)
	p, status := r.request(upgradeRequest(peer.Ticket) + string(early))
	if p.peer = peer; status != http.StatusSwitchingProtocols {
		r.t.Fatalf("status %d; want 101", status)
	}
	peer.AwaitOpen()
	if _, portable := peer.Conn.(*conn).stream.(*portableStream); portable == r.fast() {
		r.t.Fatalf("on the portable path: %v; want the opposite", portable)
	}
	return p
}

func (p *puppet) put(frames ...[]byte) {
	p.t.Helper()
	if _, err := p.Write(bytes.Join(frames, nil)); err != nil {
		p.t.Fatal(err)
	}
}

func (p *puppet) expect(op ws.OpCode, payload []byte) {
	p.t.Helper()
	f, err := readFrame(p.reader)
	if err != nil || !f.Header.Fin || f.Header.OpCode != op || !bytes.Equal(f.Payload, payload) {
		p.t.Fatalf("received %+v %q, %v; want opcode %d, %q", f.Header, f.Payload, err, op, payload)
	}
}

func (p *puppet) expectClose(status ws.StatusCode) {
	p.t.Helper()
	p.expect(ws.OpClose, []byte{byte(status >> 8), byte(status)})
}

// frame is encoded by the library, not by the code under test.
func frame(op ws.OpCode, final bool, payload string) []byte {
	return ws.MustCompileFrame(ws.MaskFrameWith(ws.NewFrame(op, final, []byte(payload)), [4]byte{1, 2, 3, 4}))
}

func binaryFrame(payload string) []byte { return frame(ws.OpBinary, true, payload) }

func readFrame(r io.Reader) (f ws.Frame, err error) {
	if f.Header, err = ws.ReadHeader(r); err != nil {
		return f, err
	}
	if f.Header.Length > transport.MaxPacket {
		return f, fmt.Errorf("a frame of %d bytes", f.Header.Length)
	}
	f.Payload = make([]byte, f.Header.Length)
	_, err = io.ReadFull(r, f.Payload)
	return f, err
}
