package main

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"slices"
	"strconv"
	"time"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/udp"
	"github.com/sametick/sametick/internal/transport/websocket"
)

type serve struct {
	Transport string `default:"udp" enum:"udp,ws,wss" help:"udp, ws, or wss for WebSocket under TLS."`
	Addr      string `default:"127.0.0.1:0" help:"Host and port to listen on. Any ticket is admitted."`
	Down      int    `default:"56" help:"Bytes in each packet to a client."`
	Portable  bool   `help:"Use the portable path."`
}

// An endpoint is a transport that is listening.
type endpoint struct {
	url    string
	poller transport.Poller
	close  func() error
}

type client struct {
	conn transport.Conn
	gone bool
}

func (*client) Receive([]byte) {}
func (c *client) Closed()      { c.gone = true }

// Run serves until ctx ends.
func (s *serve) Run(ctx context.Context, out io.Writer) (err error) {
	packet, err := newPacket("--down", s.Down)
	if err != nil {
		return err
	}
	var clients []*client
	open := func(conn transport.Conn) transport.Receiver {
		c := &client{conn: conn}
		clients = append(clients, c)
		return c
	}
	listen := s.listenWebSocket
	if s.Transport == "udp" {
		listen = s.listenUDP
	}
	e, err := listen(func(transport.Ticket) (int, func(transport.Conn) transport.Receiver, bool) { return 0, open, true })
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.close()) }()
	if err := emit(out, "listening", map[string]any{"url": e.url}); err != nil {
		return err
	}
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for ; ctx.Err() == nil; <-ticker.C {
		e.poller.Poll()
		clients = slices.DeleteFunc(clients, func(c *client) bool { return c.gone })
		for _, c := range clients {
			c.conn.Send(packet)
		}
		e.poller.Flush()
	}
	return nil
}

func (s *serve) listenUDP(admit transport.Admit) (endpoint, error) {
	host, _, err := net.SplitHostPort(s.Addr)
	if err != nil {
		return endpoint{}, err
	}
	server, err := udp.Listen(s.Addr, udp.Config{Admit: admit, Portable: s.Portable})
	if err != nil {
		return endpoint{}, err
	}
	url := keyedURL("udp", net.JoinHostPort(host, strconv.Itoa(server.Port())), server.PublicKey())
	return endpoint{url, server.Poller(0), server.Close}, nil
}

func (s *serve) listenWebSocket(admit transport.Admit) (endpoint, error) {
	server, err := websocket.NewServer(websocket.Config{Admit: admit, Portable: s.Portable})
	if err != nil {
		return endpoint{}, err
	}
	listener, err := net.Listen("tcp", s.Addr)
	if err != nil {
		return endpoint{}, errors.Join(err, server.Close())
	}
	// httptest brings a certificate, which is all that a benchmark needs of one.
	web := httptest.NewUnstartedServer(server)
	_ = web.Listener.Close()
	web.Listener = websocket.Listener(listener)
	url := "ws://" + listener.Addr().String()
	if s.Transport == "wss" {
		web.StartTLS()
		hash := sha256.Sum256(web.Certificate().Raw)
		url = keyedURL("wss", listener.Addr().String(), hash[:])
	} else {
		web.Start()
	}
	return endpoint{url, server.Poller(0), func() error { web.Close(); return server.Close() }}, nil
}

func keyedURL(scheme, addr string, key []byte) string {
	return fmt.Sprintf("%s://%s?%s=%s", scheme, addr, keyParameter, base64.RawURLEncoding.EncodeToString(key))
}
