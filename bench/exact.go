package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"testing/fstest"

	"github.com/sametick/sametick/internal/page"
)

// The figures that do not depend on the machine.
const (
	allocations = "engine-allocs/tick"
	gzippedKB   = "gzippedKB"
	laterKB     = "laterGzippedKB"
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

// weighSDK bundles all that "sametick" exports, as `serve` would, and gzips each file.
func weighSDK(context.Context, *rig, results) (figures, error) {
	const entry = "all.ts"
	parts, err := page.Parts(fstest.MapFS{entry: {Data: []byte(`export * from "sametick";`)}}, entry)
	if err != nil {
		return nil, err
	}
	all, weights := bytes.Join(slices.Collect(maps.Values(parts)), nil), figures{}
	for name, script := range parts {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, err = packer.Write(script)
		if err = errors.Join(err, packer.Close()); err != nil {
			return nil, err
		}
		figure := gzippedKB
		if bytes.Contains(all, []byte(`import("./`+name+`")`)) {
			figure = laterKB
		}
		weights[figure] += float64(packed.Len()) / kB
	}
	return weights, nil
}
