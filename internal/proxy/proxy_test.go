package proxy_test

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/sametick/sametick/internal/proxy"
)

func original(t *testing.T, sender string, forwarded ...string) *http.Request {
	trusted, err := proxy.Parse([]string{"127.0.0.1", " 10.0.0.0/8", "fd00::/8"})
	if err != nil {
		t.Fatal(err)
	}
	header := http.Header{"X-Forwarded-For": forwarded, "X-Forwarded-Host": {"play.test, edge.test"}}
	return trusted.Original(&http.Request{RemoteAddr: sender, Host: "inner.test", Header: header})
}

func TestTheClientIsTheLastAddressThatIsNoTrustedProxy(t *testing.T) {
	for _, c := range []struct {
		sender    string
		forwarded []string
		want      string
	}{
		{"127.0.0.1:9", []string{"192.0.2.1"}, "192.0.2.1:0 play.test"},
		{"127.0.0.2:9", []string{"192.0.2.1"}, "127.0.0.2:9 inner.test"},
		{"127.0.0.1:9", nil, "127.0.0.1:9 play.test"},
		{"127.0.0.1:9", []string{"127.0.0.1, 192.0.2.7, 192.0.2.1, 10.1.2.3"}, "192.0.2.1:0 play.test"},
		{"127.0.0.1:9", []string{"192.0.2.7", "192.0.2.1:4711"}, "192.0.2.1:0 play.test"},
		{"127.0.0.1:9", []string{"192.0.2.7, unknown, 10.1.2.3"}, "10.1.2.3:0 play.test"},
		{"[fd00::1%eth0]:9", []string{"2001:db8::1"}, "[2001:db8::1]:0 play.test"},
		{"[::ffff:127.0.0.1]:9", []string{"::ffff:192.0.2.1"}, "192.0.2.1:0 play.test"},
	} {
		if r := original(t, c.sender, c.forwarded...); r.RemoteAddr+" "+r.Host != c.want {
			t.Errorf("%q from %s gave %s %s; want %s", c.forwarded, c.sender, r.RemoteAddr, r.Host, c.want)
		}
	}
}

func TestOnlyAddressesAndNetworksAreTrusted(t *testing.T) {
	for _, text := range []string{"", "*", "localhost", "127.0.0.1:80", "10.0.0.0/33"} {
		if _, err := proxy.Parse([]string{text}); err == nil || !strings.Contains(err.Error(), "10.0.0.0/8") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzWhatAClientWritesIsNeverTheirAddress(f *testing.F) {
	f.Add("127.0.0.1")
	f.Add(",[::1%<b>]:80,")
	f.Fuzz(func(t *testing.T, written string) {
		if got := original(t, "127.0.0.1:9", written+", 192.0.2.1").RemoteAddr; got != "192.0.2.1:0" {
			t.Errorf("the client is %s", got)
		}
		if _, err := netip.ParseAddrPort(original(t, "127.0.0.1:9", written).RemoteAddr); err != nil {
			t.Error(err)
		}
	})
}
