package webtransport_test

import (
	"fmt"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/client/webtransport"
)

func ExampleDialer() {
	// With these options, Connect tries WebTransport and falls back on WebSocket.
	options := client.Options{Dialer: webtransport.Dialer()}
	fmt.Println(options.Dialer.Transport())
	// Output: webtransport
}
