package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/sametick/sametick/internal/netcode"
	"github.com/sametick/sametick/internal/netcode/relay"
	protocol "github.com/sametick/sametick/internal/seats"
)

const (
	junkPeriod = 50 * time.Millisecond
	// Each period brings this many datagrams to each UDP port, and one other piece of junk.
	junkDatagrams = 10
	maxJunk       = 1400
)

func noise() []byte {
	junk := make([]byte, 1+mathrand.N(maxJunk))
	_, _ = rand.Read(junk) // it never fails
	return junk
}

// sendJunk troubles the target's own three ports until the context ends. What becomes of each piece does not matter.
func sendJunk(ctx context.Context, t *target) error {
	join := fmt.Sprintf(`{"protocol":%d}`, netcode.Protocol)
	var grant protocol.Grant
	if answer, err := t.ask(ctx, t.URL+"/join", join); err != nil || json.Unmarshal(answer, &grant) != nil || grant.UDP == nil || grant.WebTransport == nil {
		return fmt.Errorf("the server did not name its ports: %.200s %w", answer, err)
	}
	var sockets []net.Conn
	for _, port := range []int{grant.UDP.Port, grant.WebTransport.Port} {
		socket, err := net.Dial("udp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
		if err != nil {
			return err
		}
		defer socket.Close()
		sockets = append(sockets, socket)
	}
	ask := func(path, body string) { _, _ = t.ask(ctx, t.URL+path, body) }
	write := func(text string) {
		if conn, err := net.Dial("tcp", strings.TrimPrefix(t.URL, "http://")); err == nil {
			_, _ = conn.Write([]byte(text))
			time.AfterFunc(time.Second, func() { _ = conn.Close() })
		}
	}
	pieces := []func(){
		func() { write(string(noise())) },
		func() { write("POST /join HTTP/1.1\r\nHost: soak\r\nContent-Length: 100\r\n\r\n{") },
		func() {
			write("GET /connect?ticket=" + rand.Text()[:22] + " HTTP/1.1\r\nHost: soak\r\nConnection: upgrade\r\nUpgrade: websocket\r\n" +
				"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + rand.Text()[:22] + "==\r\n\r\n")
		},
		func() { ask("/join", string(noise())) },
		func() { ask("/join", fmt.Sprintf(`{"protocol":%d,"resume":%q}`, netcode.Protocol, rand.Text())) },
		func() { ask("/join", fmt.Sprintf(`{"protocol":%d,"room":%q}`, netcode.Protocol, rand.Text()[:6])) },
		func() { ask("/"+rand.Text(), "") },
	}
	for n := 0; sleep(ctx, junkPeriod); n++ {
		for i := range junkDatagrams * len(sockets) {
			_, _ = sockets[i%len(sockets)].Write(noise())
		}
		pieces[n%len(pieces)]()
		if n%int(2*time.Second/junkPeriod) == 0 { // a seat and a lobby that nobody takes up
			ask("/join", join)
			ask("/lobbies/create", fmt.Sprintf(`{"protocol":%d,"game":"soak","bodies":1}`, relay.Protocol))
		}
	}
	return nil
}
