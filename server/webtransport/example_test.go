package webtransport_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/sametick/sametick/client"
	dial "github.com/sametick/sametick/client/webtransport"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/server/webtransport"
)

type field struct{}

func (*field) Config() room.Config { return room.Config{} }

func Example() {
	host, err := server.New(server.Options{
		Games:        []server.Game{{Name: "field", New: func() room.Game { return &field{} }}},
		WebTransport: webtransport.At("127.0.0.1:0", nil),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer host.Close()
	web := httptest.NewServer(host)
	defer web.Close()

	session, err := client.Connect(context.Background(), client.Options{
		URLs: []string{web.URL}, Transport: client.WebTransport, Dialer: dial.Dialer(),
	})
	if err != nil {
		log.Fatal(err)
	}
	defer session.Leave()
	fmt.Println(session.Status())
	// Output: connected
}
