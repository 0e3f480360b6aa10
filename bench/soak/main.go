// Soak starts a server on loopback, has players come and go on it amid junk, and fails if the
// server's memory, goroutines or descriptors grow, or an event is lost. docs/operating.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	samples     = 60
	minDuration = time.Minute
	minPlayers  = 20
	maxPlayers  = 10_000
	// A player stays for about a twelfth of the run, and a minute at most.
	staysInARun, maxStay = 12, time.Minute
	// restPatience outlasts the seat of a player who vanished.
	restPatience = 90 * time.Second
)

func main() {
	duration := flag.Duration("duration", 30*time.Minute, "how long the players come and go")
	count := flag.Int("players", 1000, "how many play at once")
	plant := flag.Bool("plant", false, "make the game leak and lose events, to see the checks fail")
	serving := flag.Bool("serve", false, "be the server, until standard input ends; the soak starts this itself")
	flag.Parse()
	if *serving {
		os.Exit(serve(*plant))
	}
	if flag.NArg() > 0 || *duration < minDuration || *count < minPlayers || *count > maxPlayers {
		fmt.Fprintf(os.Stderr, "soak: it takes no arguments, a -duration of %v or more, and %d to %d -players\n", minDuration, minPlayers, maxPlayers)
		os.Exit(2)
	}
	if err := run(*duration, *count, *plant); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func run(duration time.Duration, count int, plant bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	log, err := os.CreateTemp("", "sametick-soak-*.log")
	if err != nil {
		return err
	}
	defer log.Close()
	t, err := startTarget(plant, log)
	if err == nil {
		fmt.Printf("%d players for %v at %s. The inspector is at %s\n", count, duration, t.URL, t.AdminURL)
		err = errors.Join(soak(ctx, t, duration, count), t.stop())
	}
	if err != nil {
		return fmt.Errorf("%w\nThe server's log is %s", err, log.Name())
	}
	return os.Remove(log.Name())
}

func soak(ctx context.Context, t *target, duration time.Duration, count int) (err error) {
	e, book := evidence{players: count}, &ledger{counts: map[string]int{}}
	if e.before, err = t.sample(ctx); err != nil {
		return err
	}
	playing, end := context.WithCancelCause(ctx)
	var crowd sync.WaitGroup
	for n := range count {
		crowd.Go(func() { comeAndGo(playing, t, n, min(maxStay, duration/staysInARun), book) })
	}
	crowd.Go(func() { end(sendJunk(playing, t)) })
	e.during, err = watch(playing, t, duration, book)
	end(nil)
	if crowd.Wait(); err != nil {
		return err
	}
	for began := time.Now(); e.after == nil || !atRest(e.before, e.after) && time.Since(began) < restPatience; sleep(ctx, time.Second) {
		if e.after, err = t.sample(ctx); err != nil {
			return err
		}
	}
	e.counts = book.copy()
	return report(&e, book.causes)
}

func watch(ctx context.Context, t *target, duration time.Duration, book *ledger) (during []sample, err error) {
	const linePeriod = 3 // samples
	fmt.Println("   time  players  rooms  heap MB  resident MB  goroutines  descriptors    events  lost")
	for n, began := 1, time.Now(); n <= samples; n++ {
		if !sleep(ctx, duration/samples*time.Duration(n)-time.Since(began)) {
			return nil, fmt.Errorf("it was cut short: %w", context.Cause(ctx))
		}
		s, err := t.sample(ctx)
		if err != nil {
			return nil, err
		}
		if during = append(during, s); n%linePeriod == 0 {
			counts := book.copy()
			fmt.Printf("%7v %8.0f %6.0f %8.1f %12.1f %11.0f %12.0f %9d %5d\n", time.Since(began).Round(time.Second), s[players], s[rooms],
				s[heap]/megabyte, s[resident]/megabyte, s[goroutines], s[descriptors], counts[heardEvents], counts[lostEvents])
		}
	}
	return during, nil
}

func report(e *evidence, causes []string) (err error) {
	fmt.Println()
	for _, what := range slices.Sorted(maps.Keys(e.counts)) {
		fmt.Printf("%9d %s\n", e.counts[what], what)
	}
	for _, cause := range causes {
		fmt.Println(cause)
	}
	fmt.Println()
	for _, c := range e.judge() {
		verdict := "ok"
		if !c.passed {
			verdict, err = "FAILED", errors.New("a check failed")
		}
		fmt.Printf("%-6s %s: %s\n", verdict, c.name, c.found)
	}
	return err
}
