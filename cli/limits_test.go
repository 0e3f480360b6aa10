package cli_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/sametick/sametick/cli"
	"github.com/sametick/sametick/internal/netcode"
)

func TestServeLimitsThePlayersOfEachAddressBehindItsProxy(t *testing.T) {
	t.Parallel()
	_, url := serve(t, cli.Options{}, "serve", "--players-per-address", "1", "--trusted-proxies", "127.0.0.1")
	join := func(from string) string {
		return fmt.Sprint(request(t, http.MethodPost, url+"/join", fmt.Sprintf(`{"protocol":%d}`, netcode.Protocol), "X-Forwarded-For", from))
	}
	wantParts(t, join("192.0.2.1"), "200")
	wantParts(t, join("192.0.2.1"), "429", "too_many", "allows only 1")
	wantParts(t, join("192.0.2.2"), `"ticket"`)
	start(t, cli.Options{}, "serve", "--addr", "127.0.0.1:0", "--players-per-address", "0").wantFailure(2, "--players-per-address is 0")
}
