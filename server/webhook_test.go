package server_test

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/server"
)

func TestABackendVerifiesWhatAServerPosts(t *testing.T) {
	t.Parallel()
	var taken tray[server.Report]
	backend := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		report, err := server.VerifyReport(r, "a secret")
		if taken.add(report); err != nil {
			t.Error(err)
		}
	}))
	defer backend.Close()
	rig := startLeague(t, server.Options{ReportURL: backend.URL, ReportSecret: "a secret"})
	id := rig.Join(client.Options{}).Room().ID
	tell(t, rig, id, "report", map[string]int{"winner": 2})
	rig.Until("the report", func() bool { return len(taken.all()) > 0 })
	if got := taken.all()[0]; got.ID != id+"-1" || got.Room != id || got.Name != "result" || jsonOf(got.Data) != `{"winner":2}` {
		t.Errorf("got %+v", got)
	}
	if err := rig.Close(); err != nil {
		t.Error(err)
	}
}

// The post is the Standard Webhooks test vector. It is no report, so at best it passes all but the last check.
func TestAPostThatIsAlteredStaleOrUnsignedIsRefusedWithTheCause(t *testing.T) {
	const (
		secret, id, body = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek", `{"test": 2432232314}`
		signature        = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
		authentic, wrong = "is signed, but", "signature is wrong"
	)
	for name, c := range map[string]struct {
		secret                         *string
		id, timestamp, signature, body string
		age                            time.Duration
		want                           string
	}{
		"as published":      {want: authentic},
		"among others":      {signature: "v1,AAAA " + signature, want: authentic},
		"five minutes old":  {age: 300 * time.Second, want: authentic},
		"older":             {age: 301 * time.Second, want: "within 5m0s"},
		"from the future":   {age: -301 * time.Second, want: "within 5m0s"},
		"no time":           {timestamp: "noon", want: `is "noon"`},
		"another time":      {timestamp: "1614265331", want: wrong},
		"another id":        {id: "other", want: wrong},
		"another body":      {body: `{"id":"forged"}`, want: wrong},
		"another secret":    {secret: new("other"), want: wrong},
		"unsigned":          {signature: " ", want: "not signed"},
		"an empty secret":   {secret: new(""), want: "anyone could sign"},
		"a broken secret":   {secret: new("whsec_!"), want: "base64"},
		"past the size cap": {body: strings.Repeat(" ", 8<<20+1), want: "up to 8388608 bytes"},
	} {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(time.Unix(1614265330, 0)) + c.age)
			post := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(cmp.Or(c.body, body)))
			post.Header.Set("Webhook-Id", cmp.Or(c.id, id))
			post.Header.Set("Webhook-Timestamp", cmp.Or(c.timestamp, "1614265330"))
			post.Header.Set("Webhook-Signature", cmp.Or(c.signature, signature))
			if report, err := server.VerifyReport(post, *cmp.Or(c.secret, new(secret))); err == nil || !strings.Contains(err.Error(), c.want) || report.ID != "" {
				t.Errorf("%s: got %+v and %v; want %q", name, report, err, c.want)
			}
		})
	}
}
