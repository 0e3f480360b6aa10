package websocket

import (
	"net/http"

	coder "github.com/coder/websocket"
)

// The browser makes the connection, and offers no way to its socket.
func dialOptions(*http.Client, *traffic) *coder.DialOptions { return nil }
