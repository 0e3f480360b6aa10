// Package fused finds multiplies that the compiler fuses with an add. A fused pair
// rounds once where JavaScript and plain amd64 round twice, so it gives other bits
// on arm64 and with GOAMD64=v3.
package fused

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
)

// Advice is what to say of a place that Find gave.
const Advice = "fused multiply and add; write float64(x*y) + z, or float32(x*y) + z"

// fusedLine matches an instruction of the compiler's listing, and captures its file:line.
var fusedLine = regexp.MustCompile(`(?m)^\s+0x[0-9a-f]+ \d+ \((.+:\d+)\)\s+FN?M(?:ADD|SUB)[SD]\s`)

// Find returns the file:line of every fused operation in the packages, built for arm64.
// The go command runs in dir, or here if that is empty.
func Find(ctx context.Context, dir string, packages ...string) ([]string, error) {
	// The go command replays the compiler's output from its cache, so a warm build lists as much as a cold one.
	build := exec.CommandContext(ctx, "go", append([]string{"build", "-o", os.DevNull, "-gcflags=-S"}, packages...)...)
	build.Dir = dir
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	listing, err := build.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("go build: %w\n%s", err, buildErrors(listing))
	}
	if !bytes.Contains(listing, []byte(" STEXT ")) {
		return nil, errors.New("the compiler listed no code, so nothing was checked")
	}
	var places []string
	for _, match := range fusedLine.FindAllSubmatch(listing, -1) {
		places = append(places, string(match[1]))
	}
	slices.Sort(places)
	return slices.Compact(places), nil
}

// buildErrors picks the complaints out of a listing, which may hold megabytes of other packages' code.
func buildErrors(listing []byte) []byte {
	return bytes.Join(regexp.MustCompile(`(?m)^\S.*: .*$`).FindAll(listing, -1), []byte("\n"))
}
