// Package webtransport lets a server offer WebTransport, to the pages that ask for
// it. It stands apart so that a server which does not offer it links no QUIC.
package webtransport

import (
	"crypto/tls"

	"github.com/sametick/sametick/internal/transport/webtransport"
	"github.com/sametick/sametick/server"
)

// At returns the value for [server.Options].WebTransport. The address is on UDP,
// such as ":8350", and players dial its port on the host that they joined through.
//
// The function is that of [tls.Config], and may be nil. The server then signs
// certificates of its own, renews them as it runs, and gives players their hashes.
func At(addr string, getCertificate func(*tls.ClientHelloInfo) (*tls.Certificate, error)) server.WebTransport {
	return offer{webtransport.Offer{Addr: addr, GetCertificate: getCertificate}}
}

type offer struct{ webtransport.Offer }

func (o offer) WebTransportAddr() string { return o.Addr }
