package admin_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/sametick/sametick/server"
	"github.com/sametick/sametick/server/admin"
)

func Example() {
	games, err := server.New(server.Options{Lobbies: &server.Lobbies{}})
	if err != nil {
		log.Fatal(err)
	}
	defer games.Close()
	routes, err := admin.New(games, admin.Options{})
	if err != nil {
		log.Fatal(err)
	}
	operations := httptest.NewServer(routes) // a real program listens on 127.0.0.1:7360, say
	defer operations.Close()

	response, err := http.Get(operations.URL + "/readyz")
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	fmt.Printf("%q %v\n", text, err)
	// Output: "ok\n" <nil>
}
