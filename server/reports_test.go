package server_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sametick/sametick/client"
	"github.com/sametick/sametick/internal/servertest"
	"github.com/sametick/sametick/room"
	"github.com/sametick/sametick/server"
)

// tray collects what other goroutines hand in.
type tray[T any] struct {
	mu    sync.Mutex
	items []T
}

func (t *tray[T]) add(item T) (count int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.items = append(t.items, item)
	return len(t.items)
}

func (t *tray[T]) all() []T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.items)
}

func TestEachReportReachesOnReportOnceAndSoDoThoseOfOnClose(t *testing.T) {
	t.Parallel()
	var reports tray[server.Report]
	rig := startLeague(t, server.Options{OnReport: func(_ context.Context, r server.Report) error {
		reports.add(r)
		return nil
	}})
	ended, emptied, running := rig.Join(client.Options{Key: "a"}), rig.Join(client.Options{Key: "b"}), rig.Join(client.Options{Key: "c"})
	tell(t, rig, ended.Room().ID, "report", map[string]int{"winner": 1})
	tell(t, rig, ended.Room().ID, "restart", rules{})
	rig.Until("the first report comes", func() bool { return len(reports.all()) == 1 })
	tell(t, rig, ended.Room().ID, "report", map[string]int{"winner": 2})
	tell(t, rig, ended.Room().ID, "close", nil)
	emptied.Leave()
	rig.Until("two rooms have closed", func() bool { return len(reports.all()) == 4 })
	if err := rig.Close(); err != nil {
		t.Fatal(err)
	}
	keys, ids := map[string]string{ended.Room().ID: "a", emptied.Room().ID: "b", running.Room().ID: "c"}, map[string]bool{}
	var got []string
	for _, r := range reports.all() {
		if got = append(got, fmt.Sprint(r.Game, " ", keys[r.Room], " ", r.Name, " ", jsonOf(r.Data))); ids[r.ID] || r.Tick < 1 {
			t.Errorf("%+v has no tick, or no id of its own", r)
		}
		ids[r.ID] = true
	}
	want := []string{"league a closed 1", `league a result {"winner":1}`, `league a result {"winner":2}`, "league b closed 0", "league c closed 1"}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

type delivery struct {
	method string
	header http.Header
	body   string
}

func TestAPostedReportIsSignedAndTriedUnderOneIDUntilA2xx(t *testing.T) {
	t.Parallel()
	const key = "a key of thirty-two bytes, or so"
	for name, secret := range map[string]string{"base64": "whsec_" + base64.StdEncoding.EncodeToString([]byte(key)), "text": key, "unsigned": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var posts tray[delivery]
			endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader([]int{500, 302, 204}[min(posts.add(delivery{r.Method, r.Header, string(body)}), 3)-1])
			}))
			defer endpoint.Close()
			began := time.Now().Unix()
			rig := startLeague(t, server.Options{ReportURL: endpoint.URL, ReportSecret: secret})
			id := rig.Join(client.Options{}).Room().ID
			tell(t, rig, id, "report", map[string]int{"winner": 2})
			rig.Until("the third attempt", func() bool { return len(posts.all()) == 3 })
			if err := rig.Close(); err != nil || len(posts.all()) != 4 || !strings.Contains(posts.all()[3].body, `"name":"closed"`) {
				t.Fatalf("after its success the endpoint had %v, and Close gave %v", posts.all()[3:], err)
			}
			var first struct {
				ID   string
				Tick int
			}
			if err := json.Unmarshal([]byte(posts.all()[0].body), &first); err != nil {
				t.Fatal(err)
			}
			body := fmt.Sprintf(`{"id":%q,"game":"league","room":%q,"tick":%d,"name":"result","data":{"winner":2}}`, first.ID, id, first.Tick)
			for _, p := range posts.all()[:3] {
				stamp, signature := p.header.Get("Webhook-Timestamp"), ""
				if secret != "" {
					mac := hmac.New(sha256.New, []byte(key))
					fmt.Fprintf(mac, "%s.%s.%s", first.ID, stamp, body)
					signature = "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
				}
				seconds, _ := strconv.ParseInt(stamp, 10, 64)
				if p.method != http.MethodPost || p.body != body || p.header.Get("Webhook-Id") != first.ID ||
					p.header.Get("Webhook-Signature") != signature || seconds < began || seconds > time.Now().Unix() {
					t.Errorf("got %+v\nwant %s, signed %q", p, body, signature)
				}
			}
		})
	}
}

// herald reports as its room opens, and so needs no player.
type herald struct{ servertest.Game }

var proclamation = strings.Repeat("hear ye\n", 7000)

func (*herald) Init(ctx *room.Ctx) { ctx.Report("opened", proclamation) }

type logLine struct{ Level, Msg, Report, Error string }

type logLines struct{ tray[logLine] }

func (l *logLines) Write(text []byte) (int, error) {
	var line logLine
	err := json.Unmarshal(text, &line)
	if line.Report != "" {
		l.add(line)
	}
	return len(text), err
}

func TestAReportThatCannotBeDeliveredIsLoggedWhole(t *testing.T) {
	t.Parallel()
	down := func(context.Context, server.Report) error { return errors.New("the database is down") }
	for name, c := range map[string]struct {
		deliver     func(context.Context, server.Report) error
		runFor      time.Duration
		level, says string
	}{
		"for an hour":        {down, 2 * time.Hour, "ERROR", "the database is down"},
		"before the end":     {down, time.Minute, "ERROR", "the database is down"},
		"for a panic":        {func(context.Context, server.Report) error { panic("no table") }, time.Minute, "ERROR", "OnReport panicked: no table"},
		"for want of a word": {func(ctx context.Context, _ server.Report) error { <-ctx.Done(); return ctx.Err() }, time.Minute, "ERROR", "context"},
		"with nowhere to go": {nil, time.Minute, "INFO", ""},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var log logLines
				var attempts tray[time.Time]
				options := server.Options{
					Games:    []server.Game{{Name: "herald", New: func() room.Game { return &herald{} }}},
					Portable: true, Logger: slog.New(slog.NewJSONHandler(&log, nil)),
				}
				if c.deliver != nil {
					options.OnReport = func(ctx context.Context, r server.Report) error {
						attempts.add(time.Now())
						return c.deliver(ctx, r)
					}
				}
				s, err := server.New(options)
				if err != nil {
					t.Fatal(err)
				}
				ask(t, s, "")
				time.Sleep(c.runFor)
				early, closing := len(log.all()), time.Now()
				if err := s.Close(); err != nil || time.Since(closing) > 10*time.Second {
					t.Errorf("Close took %v and gave %v", time.Since(closing), err)
				}
				lines := log.all()
				if len(lines) != 1 || (early == 1) != (c.deliver == nil || c.runFor > time.Hour) {
					t.Fatalf("%d reports were logged, %d of them before Close", len(lines), early)
				}
				var whole struct{ ID, Name, Data string }
				if err := json.Unmarshal([]byte(lines[0].Report), &whole); err != nil || whole.ID == "" || whole.Name != "opened" || whole.Data != proclamation {
					t.Errorf("the log has %.200q: %v", lines[0].Report, err)
				}
				if lines[0].Level != c.level || !strings.Contains(lines[0].Error, c.says) {
					t.Errorf("it was logged as %s with %q, want %s with %q", lines[0].Level, lines[0].Error, c.level, c.says)
				}
				if at := attempts.all(); c.runFor > time.Hour && (at[1].Sub(at[0]) > 2*time.Second || at[len(at)-1].Sub(at[0]) < 58*time.Minute || len(at) > 100) {
					t.Errorf("it was tried at %v", at)
				}
			})
		})
	}
}
