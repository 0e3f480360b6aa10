package server

import (
	"net/http"
	"testing"
)

func TestOriginsHoldOnWebTransportsPort(t *testing.T) {
	s := &Server{origins: []string{"https://portal.example"}}
	for _, c := range []struct {
		origin, host string
		want         bool
	}{
		{"", "game.example:7351", true},
		{"https://portal.example", "game.example:7351", true},
		{"https://game.example", "game.example:444", true},
		{"http://localhost:7350", "127.0.0.1:7351", true},
		{"http://[::1]:7350", "[::1]:7351", true},
		{"https://other.example", "game.example:7351", false},
		{"https://portal.example:8443", "game.example:7351", false},
		{"https://game.example.other.example", "game.example:7351", false},
		{"http://localhost:7350", "game.example:7351", false},
		{"null", "game.example:7351", false},
	} {
		if got := s.allowsOnOtherPort(&http.Request{Host: c.host, Header: http.Header{"Origin": {c.origin}}}); got != c.want {
			t.Errorf("a page from %q, dialling %s: %v; want %v", c.origin, c.host, got, c.want)
		}
	}
}
