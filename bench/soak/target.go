package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const requestPatience = 20 * time.Second

// target is the server that the soak started, and the only one that it can aim at.
type target struct {
	URL, AdminURL string

	command *exec.Cmd
	input   io.Closer
	web     http.Client
}

func startTarget(plant bool, log io.Writer) (*target, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	t := &target{command: exec.Command(self, "-serve", "-plant="+strconv.FormatBool(plant))}
	t.web = http.Client{Timeout: requestPatience, Transport: &http.Transport{DisableKeepAlives: true}}
	// The user's settings could lead it to a Redis or a backend of theirs.
	t.command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SAMETICK_") })
	t.command.Stderr = log
	if t.input, err = t.command.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := t.command.StdoutPipe()
	if err == nil {
		err = t.command.Start()
	}
	if err != nil {
		return nil, err
	}
	if err := json.NewDecoder(out).Decode(t); err != nil {
		return nil, errors.Join(fmt.Errorf("the server did not start: %w", err), t.stop())
	}
	return t, nil
}

func (t *target) stop() error {
	_ = t.input.Close()
	defer time.AfterFunc(requestPatience, func() { _ = t.command.Process.Kill() }).Stop()
	return t.command.Wait()
}

// ask posts the body if there is one.
func (t *target) ask(ctx context.Context, url, body string) (answer []byte, err error) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := t.web.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// sample is the server's metrics at one moment, by name.
type sample map[string]float64

// sample first has the server collect its garbage, so that the heap is what is alive.
func (t *target) sample(ctx context.Context) (sample, error) {
	if _, err := t.ask(ctx, t.AdminURL+"/debug/pprof/heap?gc=1", ""); err != nil {
		return nil, err
	}
	text, err := t.ask(ctx, t.AdminURL+"/metrics", "")
	if err != nil {
		return nil, err
	}
	s := sample{}
	for lines := bufio.NewScanner(strings.NewReader(string(text))); lines.Scan(); {
		name, number, _ := strings.Cut(lines.Text(), " ")
		if value, err := strconv.ParseFloat(number, 64); err == nil {
			s[name] = value
		}
	}
	for _, name := range []string{heap, resident, goroutines, descriptors, players, rooms, lobbies, badPackets, faults} {
		if _, has := s[name]; !has { // 0 would pass for flat
			return nil, fmt.Errorf("the server has no metric %s on this system", name)
		}
	}
	return s, nil
}
