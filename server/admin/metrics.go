package admin

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/sametick/sametick/server"
)

func newMetrics(s *server.Server, options Options) (http.Handler, error) {
	registry := prometheus.NewRegistry()
	liveHeap := collectors.WithGoCollectorRuntimeMetrics(collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile("^/gc/heap/live:bytes$")})
	usual := []prometheus.Collector{collector{s, options}, collectors.NewGoCollector(liveHeap), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{})}
	for _, c := range append(usual, options.Collectors...) {
		if err := registry.Register(c); err != nil {
			return nil, fmt.Errorf("a collector cannot be served: %w", err)
		}
	}
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), nil
}

// collector reads the server's own counts at each scrape, so a tick never touches Prometheus.
// No label holds a player's text, or has more than a few values.
type collector struct {
	server  *server.Server
	options Options
}

func (c collector) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(c, out) }

func (c collector) Collect(out chan<- prometheus.Metric) {
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("sametick_"+name, help, labels, nil)
	}
	gauge := func(name, help string, value int) {
		out <- prometheus.MustNewConstMetric(describe(name, help), prometheus.GaugeValue, float64(value))
	}
	count := func(desc *prometheus.Desc, value uint64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(value), labels...)
	}
	stats, totals := c.server.Stats(), c.server.Totals()
	ready := 0
	if c.options.unready(stats) == "" {
		ready = 1
	}
	gauge("ready", "1 unless the server is starting, draining or hung.", ready)
	gauge("hung_steps", "Steps and starts of rooms that have not returned.", stats.Hung)
	out <- prometheus.MustNewConstMetric(describe("load", "The share of the loops' time that rooms have lately taken."), prometheus.GaugeValue, stats.Load)
	gauge("rooms", "Open rooms.", stats.Rooms)
	gauge("lobbies", "Open lobbies.", stats.Lobbies)
	gauge("players", "Seats that are held or promised.", stats.Players)
	count(describe("bad_packets_total", "Packets dropped as unreadable, forged or replayed."), stats.BadPackets)
	count(describe("faults_total", "Hooks that threw, panicked or ran out of budget."), totals.Faults)
	count(describe("kicks_total", "Players that an operator removed."), totals.Kicks)
	joins := describe("joins_total", "Requests for a seat, by their answer.", "answer")
	for code, n := range totals.Answers {
		count(joins, n, cmp.Or(code, "granted"))
	}
	packets := describe("packets_total", "Packets of players' connections.", "sync", "direction")
	bytes := describe("bytes_total", "Their bytes, without those of the transport.", "sync", "direction")
	for sync, t := range totals.Traffic {
		count(packets, t.PacketsIn, sync, "in")
		count(packets, t.PacketsOut, sync, "out")
		count(bytes, t.BytesIn, sync, "in")
		count(bytes, t.BytesOut, sync, "out")
	}
	out <- histogram(describe("tick_seconds", "The time of a wake-up that ticks rooms, for all of them."), &totals.TickTook)
	out <- histogram(describe("tick_late_seconds", "How late such a wake-up began."), &totals.TickLate)
}

func histogram(desc *prometheus.Desc, h *server.Histogram) prometheus.Metric {
	var count uint64
	upTo := map[float64]uint64{}
	for i, n := range h.Counts {
		if count += n; i < len(h.Bounds) {
			upTo[h.Bounds[i].Seconds()] = count
		}
	}
	return prometheus.MustNewConstHistogram(desc, count, h.Sum.Seconds(), upTo)
}
