// Package webtransport lets a Go client play over WebTransport, as a page can. It
// stands apart so that other clients link no QUIC. UDP serves them for less.
package webtransport

import (
	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/transport/webtransport"
)

// Dialer returns the value for [client.Options].Dialer.
func Dialer() client.Dialer { return dialer{} }

type dialer struct{ webtransport.Dialer }

func (dialer) Transport() client.Transport { return client.WebTransport }
