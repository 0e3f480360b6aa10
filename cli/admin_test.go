package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/sametick/sametick/cli"
)

const adminToken = "a-token-for-the-tests"

func TestOperationsAreOnTheAdminAddressAlone(t *testing.T) {
	t.Parallel()
	plain, _ := serve(t, cli.Options{}, "serve")
	if url, has := plain.event("listening")["adminUrl"]; has {
		t.Errorf("without --admin-addr there is %v", url)
	}
	c, url := serve(t, cli.Options{}, "serve", "--admin-addr", "127.0.0.1:0", "--admin-token", adminToken, "--admin-hosts", "ops.example")
	adminURL := c.event("listening")["adminUrl"].(string)
	for _, path := range []string{"/healthz", "/readyz", "/metrics", "/rooms", "/debug/pprof/heap"} {
		public, _ := request(t, http.MethodGet, url+path, "", "Authorization", "Bearer "+adminToken)
		bare, _ := request(t, http.MethodGet, adminURL+path, "")
		given, _ := request(t, http.MethodGet, adminURL+path, "", "Authorization", "Bearer "+adminToken, "Host", "ops.example")
		if public != 404 || bare != 401 || given != 200 {
			t.Errorf("%s gives players %d, and at the admin address %d without the token and %d with it", path, public, bare, given)
		}
	}
	start(t, cli.Options{}, "serve", "--addr", "127.0.0.1:0", "--admin-addr", strings.TrimPrefix(adminURL, "http://")).wantFailure(1, "another --admin-addr")
	if status := c.stop(); status != 0 || strings.Contains(c.out.String()+c.log.String(), adminToken) {
		t.Errorf("the status is %d, after\n%s%s", status, &c.out, &c.log)
	}
}

func TestAnAdminAddressThatOthersCouldUseIsRefused(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"open to other machines": {"--admin-addr", ":0"},
		"give --admin-token too": {"--admin-addr", "0.0.0.0:0"},
		"must be HOST:PORT":      {"--admin-addr", "7360"},
		"16 or more":             {"--admin-addr", "127.0.0.1:0", "--admin-token", "short"},
		"no space or line break": {"--admin-addr", "127.0.0.1:0", "--admin-token", adminToken + "\n"},
		"no scheme, port":        {"--admin-addr", "127.0.0.1:0", "--admin-hosts", "ops.example:7360"},
		"give that too":          {"--admin-token", adminToken},
	} {
		start(t, cli.Options{}, append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...).wantFailure(2, want)
	}
}
