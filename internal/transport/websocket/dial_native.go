//go:build !js

package websocket

import (
	"cmp"
	"context"
	"net"
	"net/http"

	coder "github.com/coder/websocket"
)

// dialOptions uses a copy of client whose socket is tuned and counted, if
// client's transport lets the socket be reached.
func dialOptions(client *http.Client, counts *traffic) *coder.DialOptions {
	own := *cmp.Or(client, http.DefaultClient)
	if own.Transport == nil {
		own.Transport = http.DefaultTransport
	}
	if shared, ok := own.Transport.(*http.Transport); ok && shared.DialTLSContext == nil {
		dial := shared.DialContext
		if dial == nil {
			dial = new(net.Dialer).DialContext
		}
		single := shared.Clone()
		single.DisableKeepAlives = true
		single.DialContext = func(ctx context.Context, network, addr string) (net.Conn, error) {
			socket, err := dial(ctx, network, addr)
			if err != nil {
				return nil, err
			}
			tune(socket)
			return countedSocket{socket, counts}, nil
		}
		own.Transport, counts.atSocket = single, true
	}
	return &coder.DialOptions{HTTPClient: &own}
}

type countedSocket struct {
	net.Conn
	counts *traffic
}

func (s countedSocket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	s.counts.down.Add(int64(n))
	return n, err
}

// Write counts ahead, so that no reply is seen before the bytes that it answers.
func (s countedSocket) Write(p []byte) (int, error) {
	s.counts.up.Add(int64(len(p)))
	n, err := s.Conn.Write(p)
	s.counts.up.Add(int64(n - len(p)))
	return n, err
}
