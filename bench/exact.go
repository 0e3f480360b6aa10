package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/sametick/sametick/internal/page"
)

// The figures that do not depend on the machine.
const (
	allocations = "engine-allocs/tick"
	gzippedKB   = "gzippedKB"
	laterKB     = "laterGzippedKB"
	rollbackKB  = "rollbackGzippedKB"
)

const kB = 1000

func countAllocations(ctx context.Context, r *rig, _ results) (figures, error) {
	most, err := r.benchmark(ctx, "./internal/match", "SteadyTick", allocations)
	return figures{allocations: most}, err
}

// benchmark runs a package's Go benchmark, and returns what it reports in a unit.
func (r *rig) benchmark(ctx context.Context, folder, pattern, unit string) (float64, error) {
	out, err := r.goTool(ctx, "test", "-run", "^$", "-bench", pattern, folder)
	if err != nil {
		return 0, err
	}
	return largestMetric(out, unit)
}

// largestMetric is the worst that any of a Go benchmark's lines reports in a unit.
func largestMetric(output, unit string) (most float64, err error) {
	found := regexp.MustCompile(`(\S+) `+regexp.QuoteMeta(unit)).FindAllStringSubmatch(output, -1)
	if found == nil {
		return 0, fmt.Errorf("the Go benchmark reported no %s", unit)
	}
	for _, match := range found {
		value, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			return 0, err
		}
		most = max(most, value)
	}
	return most, nil
}

// staticImport finds the files that a built script loads with itself.
var staticImport = regexp.MustCompile(`(?:from|import)"\./([^"]+)"`)

// weighSDK bundles all that "sametick" exports, as `serve` would, and gzips each file.
func weighSDK(context.Context, *rig, results) (figures, error) {
	const entry = "all"
	parts, err := page.Parts(fstest.MapFS{entry + ".ts": {Data: []byte(`export * from "sametick";`)}}, entry+".ts")
	if err != nil {
		return nil, err
	}
	// weigh counts the files that start with a prefix and all that they import, but for those that are loaded.
	var weigh func(prefix string, loaded map[string]bool) float64
	weigh = func(prefix string, loaded map[string]bool) (kilobytes float64) {
		for name, script := range parts {
			if loaded[name] || !strings.HasPrefix(name, prefix) {
				continue
			}
			var packed bytes.Buffer
			packer := gzip.NewWriter(&packed)
			_, failed := packer.Write(script)
			err, loaded[name] = errors.Join(err, failed, packer.Close()), true
			kilobytes += float64(packed.Len()) / kB
			for _, imported := range staticImport.FindAllSubmatch(script, -1) {
				kilobytes += weigh(string(imported[1]), loaded)
			}
		}
		return kilobytes
	}
	first := map[string]bool{}
	weights := figures{gzippedKB: weigh(entry+".", first)}
	weights[laterKB], weights[rollbackKB] = weigh("preset-", maps.Clone(first)), weigh("rollback-", maps.Clone(first))
	return weights, err
}
