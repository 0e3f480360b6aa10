package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sametick/sametick/internal/webhook"
	"github.com/sametick/sametick/room"
)

const (
	firstRetry = 500 * time.Millisecond
	maxRetry   = time.Minute
	// reportLife is how long a report is tried, and attemptLife one attempt.
	reportLife  = time.Hour
	attemptLife = 10 * time.Second
	// maxPendingReports wait at once, and maxAttempts of them are being tried.
	maxPendingReports = 4096
	maxAttempts       = 32
	// reportPatience is how long Close waits for the last reports.
	reportPatience = 5 * time.Second
)

// Report is what a game told its backend with [room.Ctx.Report].
type Report struct {
	// ID is unique, and the same in each attempt, so a backend can take a report once.
	ID   string    `json:"id"`
	Game string    `json:"game"`
	Room string    `json:"room"`
	Tick int       `json:"tick"`
	Name string    `json:"name"`
	Data room.Data `json:"data"`
}

// VerifyReport is for the backend at a server's ReportURL. It reads a post's body,
// and returns the report if that was signed with the secret within five minutes of
// now. A report may come twice, so the caller takes each ID once.
func VerifyReport(post *http.Request, secret string) (Report, error) {
	body, err := webhook.Verify(post, secret)
	if err != nil {
		return Report{}, err
	}
	var report Report
	if err := json.Unmarshal(body, &report); err != nil || report.ID == "" {
		return Report{}, errors.New("the post is signed, but its body is not a report")
	}
	return report, nil
}

// courier delivers reports, off the loops. What it cannot deliver it logs whole.
type courier struct {
	deliver  func(context.Context, Report) error // nil if there is nowhere to
	log      *slog.Logger
	ctx      context.Context
	giveUp   context.CancelFunc
	hurry    chan struct{} // closed when the server closes, to cut long waits short
	attempts chan struct{}
	pending  atomic.Int64
	running  sync.WaitGroup
}

func newCourier(options Options, log *slog.Logger) (c *courier, err error) {
	c = &courier{deliver: options.OnReport, log: log, hurry: make(chan struct{}), attempts: make(chan struct{}, maxAttempts)}
	if options.ReportURL != "" && options.OnReport != nil {
		return nil, errors.New("reports go to OnReport or to ReportURL; set only one")
	}
	sender, err := webhook.NewSender(options.ReportURL, options.ReportSecret)
	if sender != nil {
		c.deliver = func(ctx context.Context, report Report) error {
			body, err := json.Marshal(report)
			if err != nil {
				return err
			}
			return sender.Post(ctx, report.ID, body)
		}
	}
	c.ctx, c.giveUp = context.WithCancel(context.Background())
	return c, err
}

func (c *courier) send(report Report) {
	switch {
	case c.deliver == nil:
		c.logWhole(slog.LevelInfo, "report", report, nil)
	case c.pending.Load() >= maxPendingReports:
		c.logWhole(slog.LevelError, "a report was not delivered", report, errors.New("too many are waiting"))
	default:
		c.pending.Add(1)
		c.running.Go(func() {
			defer c.pending.Add(-1)
			if err := c.persist(report); err != nil {
				c.logWhole(slog.LevelError, "a report was not delivered", report, err)
			}
		})
	}
}

func (c *courier) persist(report Report) error {
	ctx, cancel := context.WithTimeout(c.ctx, reportLife)
	defer cancel()
	hurry := c.hurry
	for wait := firstRetry; ; wait = min(2*wait, maxRetry) {
		err := c.attempt(ctx, report)
		if err == nil || ctx.Err() != nil {
			return err
		}
		c.log.Warn("a report will be tried again", "id", report.ID, "error", err)
		select {
		case <-time.After(wait):
		case <-hurry:
			hurry, wait = nil, firstRetry/2
		case <-ctx.Done():
			return err
		}
	}
}

func (c *courier) attempt(ctx context.Context, report Report) error {
	select {
	case c.attempts <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-c.attempts }()
	ctx, cancel := context.WithTimeout(ctx, attemptLife)
	defer cancel()
	// A hook that ignores its context must not hold up Close.
	result := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				result <- fmt.Errorf("OnReport panicked: %v", cause)
			}
		}()
		result <- c.deliver(ctx, report)
	}()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *courier) logWhole(level slog.Level, message string, report Report, cause error) {
	whole, err := json.Marshal(report)
	attributes := []any{"report", string(whole)}
	if err = errors.Join(cause, err); err != nil {
		attributes = append(attributes, "error", err)
	}
	c.log.Log(context.Background(), level, message, attributes...)
}

// close gives the reports that are left a little longer. No more may be sent.
func (c *courier) close() {
	close(c.hurry)
	timer := time.AfterFunc(reportPatience, c.giveUp)
	c.running.Wait()
	timer.Stop()
	c.giveUp()
}
