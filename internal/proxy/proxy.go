// Package proxy finds who made a request that reverse proxies have passed on.
package proxy

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Trusted are the addresses whose word is taken.
type Trusted []netip.Prefix

// Parse reads addresses and networks, such as 127.0.0.1 and 10.0.0.0/8.
func Parse(texts []string) (trusted Trusted, err error) {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if address, addressErr := netip.ParseAddr(text); addressErr == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%.80q is not a proxy's address; one looks like 127.0.0.1 or 10.0.0.0/8", text)
		}
		trusted = append(trusted, network)
	}
	return trusted, nil
}

// Has says whether an address is one of them.
func (t Trusted) Has(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	return slices.ContainsFunc(t, func(network netip.Prefix) bool { return network.Contains(address) })
}

// Original returns the request with the client's RemoteAddr, whose port is 0, and
// the Host that they asked for. One that no trusted proxy sent stays as it is.
func (t Trusted) Original(r *http.Request) *http.Request {
	sender, ok := parseHop(r.RemoteAddr)
	if !ok || !t.Has(sender) {
		return r
	}
	original := *r
	// Each proxy adds its sender at the end. What precedes the first stranger is that stranger's own invention.
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		if sender, ok = parseHop(hop); ok {
			original.RemoteAddr = netip.AddrPortFrom(sender, 0).String()
		}
		if !ok || !t.Has(sender) {
			break
		}
	}
	if host, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ","); strings.TrimSpace(host) != "" {
		original.Host = strings.TrimSpace(host)
	}
	return &original
}

// parseHop takes an address with or without a port.
func parseHop(text string) (netip.Addr, bool) {
	text = strings.TrimSpace(text)
	if both, err := netip.ParseAddrPort(text); err == nil {
		return both.Addr().Unmap().WithZone(""), true
	}
	address, err := netip.ParseAddr(text)
	return address.Unmap().WithZone(""), err == nil
}

// proxyHeaders are those by which a proxy gives itself away.
var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

// Client is who made a request.
type Client struct {
	// Addr is zero for a socket that has none.
	Addr netip.Addr
	// Proxied says that a proxy passed the request on. Unless it is trusted, Addr is its own.
	Proxied bool
}

// ClientOf reads a request, after [Trusted.Original] if there are any.
func ClientOf(r *http.Request) Client {
	addr, _ := parseHop(r.RemoteAddr)
	return Client{addr, slices.ContainsFunc(proxyHeaders, func(name string) bool { return len(r.Header.Values(name)) > 0 })}
}

// Local says that the client is a program on this machine, and speaks for nobody else.
func (c Client) Local() bool { return c.Addr.IsLoopback() && !c.Proxied }
