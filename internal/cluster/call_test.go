package cluster

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/sametick/sametick/internal/directory"
)

func TestACallOfThisProtocolIsAnsweredAndAnotherIsRefusedByName(t *testing.T) {
	c := New(Config{Shared: &directory.Memory{}, Log: slog.New(slog.DiscardHandler)})
	double := Handler(c, func(_ context.Context, q *struct{ N int }) int { return 2 * q.N })
	seal, _ := sealer(c.self.Key)
	call := func(protocol int, body string) string {
		sealed := seal.Seal(nil, nil, fmt.Appendf(nil, `{"Protocol":%d,"Sent":%q,"Body":%s}`, protocol, time.Now().Format(time.RFC3339), body), nil)
		w := httptest.NewRecorder()
		double(w, httptest.NewRequest(http.MethodPost, "/node", bytes.NewReader(sealed)))
		answer, err := seal.Open(nil, nil, w.Body.Bytes(), sealed[:nonceSize])
		return fmt.Sprint(w.Code, " ", string(answer), " ", err)
	}
	if got := call(1, `{"N":21,"Later":true}`); got != "200 42 <nil>" {
		t.Errorf("protocol 1 gives %s", got)
	}
	if got := call(2, `["another shape"]`); !strings.HasPrefix(got, "409 the caller speaks protocol 2 between nodes, and this node 1") {
		t.Errorf("protocol 2 gives %s", got)
	}

	later := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sealed, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusConflict)
		_, _ = w.Write(seal.Seal(nil, nil, []byte("update the older one"), sealed[:nonceSize]))
	}))
	defer later.Close()
	c.peers["later"] = peer{lease: t.Context()}
	if err := c.Call(t.Context(), directory.Node{ID: "later", URL: later.URL, Key: c.self.Key}, 1, new(int)); err == nil || !strings.HasSuffix(err.Error(), "refused a call: update the older one") {
		t.Errorf("a refusal gives %v", err)
	}
}
