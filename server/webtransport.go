package server

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/sametick/sametick/internal/seats"
	"github.com/sametick/sametick/internal/transport"
)

// WebTransport says where to offer it. Only package server/webtransport makes one.
type WebTransport interface {
	WebTransportAddr() string
}

func (s *Server) listenWebTransport(options Options, loops int) (err error) {
	if options.WebTransport == nil {
		return nil
	}
	offer, ok := options.WebTransport.(transport.Offer)
	if !ok {
		return errors.New("Options.WebTransport must come from package server/webtransport")
	}
	s.wt, err = offer.Listen(transport.Terms{Loops: loops, Admit: s.admit(true), Allows: s.allowsOnOtherPort, Portable: options.Portable})
	return err
}

// allowsOnOtherPort knows the server's own pages by their host's name alone. The
// join step, where they got their ticket, has checked the port.
func (s *Server) allowsOnOtherPort(r *http.Request) bool {
	name := func(host string) string {
		name := strings.ToLower((&url.URL{Host: host}).Hostname())
		if name == "localhost" { // for which a page dials 127.0.0.1
			return "127.0.0.1"
		}
		return name
	}
	from, host := r.Header.Get("Origin"), r.Host
	if page, err := url.Parse(from); err == nil && name(page.Host) == name(host) {
		host = page.Host
	}
	return s.allows(from, host)
}

// webTransportGrant is nil unless it is on offer.
func (s *Server) webTransportGrant() *seats.WebTransport {
	if s.wt == nil {
		return nil
	}
	return &seats.WebTransport{Port: s.wt.Port(), Hashes: s.wt.Hashes()}
}
