package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"strconv"

	"github.com/sametick/sametick/internal/transport"
	"github.com/sametick/sametick/internal/transport/webtransport"
	"github.com/sametick/sametick/server"
)

// off is the value of --webtransport-addr that offers none.
const off = "off"

// portGap lies between --addr and WebTransport's port. It leaves servers on one machine free to take ports in a row.
const portGap = 1000

// gapAway is the address portGap above one that checkAddr has passed, or below where that is too high. Port 0 stays.
func gapAway(addr string) string {
	host, text, _ := net.SplitHostPort(addr)
	port, _ := strconv.Atoi(text)
	if port+portGap > math.MaxUint16 {
		port -= portGap
	} else if port != 0 {
		port += portGap
	}
	return net.JoinHostPort(host, strconv.Itoa(port))
}

// anyPort is a free port on the host of an address that checkAddr has passed.
func anyPort(addr string) string {
	host, _, _ := net.SplitHostPort(addr)
	return net.JoinHostPort(host, "0")
}

// notedOffer learns the port that the system chose in place of 0.
type notedOffer struct {
	transport.Offer
	addr string
}

func (o *notedOffer) WebTransportAddr() string { return o.addr }

func (o *notedOffer) Listen(terms transport.Terms) (transport.Endpoint, error) {
	endpoint, err := o.Offer.Listen(terms)
	if err == nil {
		host, _, _ := net.SplitHostPort(o.addr)
		o.addr = net.JoinHostPort(host, strconv.Itoa(endpoint.Port()))
	}
	return endpoint, err
}

// offerWebTransport shows the certificate of HTTPS, if there is any.
func offerWebTransport(addr string, secure *tls.Config) server.WebTransport {
	if addr == off {
		return nil
	}
	offer := webtransport.Offer{Addr: addr}
	if secure != nil {
		offer.GetCertificate = secure.GetCertificate
	}
	return &notedOffer{offer, addr}
}

// socketError names the flag of the address at which a server could not listen.
func socketError(addr string, offer server.WebTransport, err error) error {
	if !errors.Is(err, transport.ErrOffer) {
		return listenError(addr, err)
	}
	return fmt.Errorf("%w\nIf another program has %s, stop it; or choose another address with --webtransport-addr, which may be %s", err, offer.WebTransportAddr(), off)
}
