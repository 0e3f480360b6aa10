package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"testing/fstest"

	"github.com/sametick/sametick/internal/page"
)

// The figures that do not depend on the machine.
const (
	allocations = "engine-allocs/tick"
	gzippedKB   = "gzippedKB"
)

const kB = 1000

func countAllocations(ctx context.Context, r *rig, _ results) (figures, error) {
	out, err := r.goTool(ctx, "test", "-run", "^$", "-bench", "SteadyTick", "-benchmem", "./internal/match")
	if err != nil {
		return nil, err
	}
	most, err := largestMetric(out, allocations)
	return figures{allocations: most}, err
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

// weighSDK bundles all that "sametick" exports, as `serve` would.
func weighSDK(context.Context, *rig, results) (figures, error) {
	const entry = "all.ts"
	script, err := page.Script(fstest.MapFS{entry: {Data: []byte(`export * from "sametick";`)}}, entry, true)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(script)
	err = errors.Join(err, packer.Close())
	return figures{gzippedKB: float64(packed.Len()) / kB}, err
}
