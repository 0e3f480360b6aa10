package servertest

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"

	"github.com/sametick/sametick/internal/seats"
)

// Proxy stands between one player and a rig's server, on TCP and on UDP.
type Proxy struct {
	URL string
	// BlockTCP turns new connections away. BlockUDP drops every datagram.
	BlockTCP, BlockUDP atomic.Bool
	// WebTransport has it relay that port's datagrams, in place of those of UDP.
	WebTransport atomic.Bool

	rig     *Rig
	udp     *net.UDPConn
	running sync.WaitGroup

	mu        sync.Mutex
	serverUDP *net.UDPAddr
	near, far []net.Conn // the TCP sockets toward the player, and toward the server
	abandoned bool       // a far socket outlives its near one
	sent      [][]byte
}

// Proxy starts one, until the test ends.
func (r *Rig) Proxy() *Proxy {
	p := &Proxy{rig: r}
	web := httptest.NewServer(http.HandlerFunc(p.serve))
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		p.udp, err = net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	}
	if err != nil {
		r.t.Fatal(err)
	}
	p.URL = "http://" + tcp.Addr().String()
	p.running.Go(func() { p.relayTCP(tcp, web.Listener.Addr().String()) })
	p.running.Go(p.relayUDP)
	r.t.Cleanup(func() {
		_, _ = tcp.Close(), p.udp.Close()
		p.Cut()
		web.Close()
		p.running.Wait()
	})
	return p
}

// serve puts the proxy's own UDP port in each grant.
func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		p.rig.ServeHTTP(w, r)
		return
	}
	answer := httptest.NewRecorder()
	p.rig.ServeHTTP(answer, r)
	body := answer.Body.Bytes()
	var grant seats.Grant
	if json.Unmarshal(body, &grant) == nil && grant.UDP != nil {
		port := &grant.UDP.Port
		if p.WebTransport.Load() {
			port = &grant.WebTransport.Port
		}
		p.mu.Lock()
		p.serverUDP = &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: *port}
		p.mu.Unlock()
		*port = p.udp.LocalAddr().(*net.UDPAddr).Port
		body, _ = json.Marshal(grant)
	}
	w.WriteHeader(answer.Code)
	_, _ = w.Write(body)
}

func (p *Proxy) relayTCP(listener net.Listener, target string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		far, err := net.Dial("tcp", target)
		if err != nil {
			_ = near.Close()
			continue
		}
		p.mu.Lock()
		if p.near, p.far = append(p.near, near), append(p.far, far); p.BlockTCP.Load() {
			_, _ = near.Close(), far.Close()
		}
		p.mu.Unlock()
		p.running.Go(func() {
			_, _ = io.Copy(near, far)
			_ = near.Close()
		})
		p.running.Go(func() {
			_, _ = io.Copy(far, near)
			p.mu.Lock()
			defer p.mu.Unlock()
			if !p.abandoned {
				_ = far.Close()
			}
		})
	}
}

func (p *Proxy) relayUDP() {
	var player *net.UDPAddr
	for buf := make([]byte, 2048); ; {
		n, from, err := p.udp.ReadFromUDP(buf)
		if err != nil {
			return
		}
		p.mu.Lock()
		to := p.serverUDP
		if from.Port == to.Port {
			to = player
		} else {
			player, p.sent = from, append(p.sent, bytes.Clone(buf[:n]))
		}
		p.mu.Unlock()
		if !p.BlockUDP.Load() {
			_, _ = p.udp.WriteToUDP(buf[:n], to)
		}
	}
}

// Cut ends every connection, and lets nothing more through until Mend.
func (p *Proxy) Cut() {
	p.BlockTCP.Store(true)
	p.BlockUDP.Store(true)
	p.mu.Lock()
	defer p.mu.Unlock()
	closeAll(p.near)
	closeAll(p.far)
}

// Mend undoes Cut for new connections.
func (p *Proxy) Mend() {
	p.BlockTCP.Store(false)
	p.BlockUDP.Store(false)
}

// Abandon ends the player's TCP connections, and returns what tells the server so.
func (p *Proxy) Abandon() (tellServer func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.abandoned = true
	closeAll(p.near)
	far := p.far
	return func() { closeAll(far) }
}

// Sent is the datagrams that the player has sent, and where the server takes them.
func (p *Proxy) Sent() (datagrams [][]byte, server *net.UDPAddr) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sent, p.serverUDP
}

func closeAll(sockets []net.Conn) {
	for _, socket := range sockets {
		_ = socket.Close()
	}
}
