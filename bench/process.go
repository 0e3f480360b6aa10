package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	// stopPatience is how long a process has to stop before it is killed.
	stopPatience = 10 * time.Second
	// logTail is how much of a failed process's log is quoted, in bytes.
	logTail = 600
)

// A process is a program that prints one JSON object a line.
type process struct {
	command *exec.Cmd
	lines   *json.Decoder
	log     bytes.Buffer
	// stop asks it to end. Its last lines can still be read.
	stop context.CancelFunc
}

// A line is one object that a process printed.
type line map[string]any

// start runs a program until the context ends. The caller must call end.
func start(ctx context.Context, program string, args ...string) (*process, error) {
	ctx, stop := context.WithCancel(ctx)
	p := &process{command: exec.CommandContext(ctx, program, args...), stop: stop}
	// The user's settings for a server of their own must not change what is measured.
	p.command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SAMETICK_") })
	p.command.Env = append(p.command.Env, "SAMETICK_MAX_LOAD=1") // a busy server is measured, not spared
	p.command.Stderr, p.command.WaitDelay = &p.log, stopPatience
	p.command.Cancel = func() error { return p.command.Process.Signal(syscall.SIGINT) }
	out, err := p.command.StdoutPipe()
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		stop()
		return nil, err
	}
	p.lines = json.NewDecoder(out)
	return p, nil
}

// listening takes what starting a server returned, and waits for its address. After an error there is nothing to end.
func listening(server *process, err error) (_ *process, url string, _ error) {
	if err != nil {
		return nil, "", err
	}
	l, err := server.await("listening")
	return server, l.text("url"), err
}

// await returns the next line of an event, or for "" the next that has none.
func (p *process) await(event string) (line, error) {
	for {
		var l line
		if err := p.lines.Decode(&l); err != nil {
			p.end()
			log := bytes.TrimSpace(p.log.Bytes()[max(0, p.log.Len()-logTail):])
			return nil, fmt.Errorf("%s gave no result (%w; %v): %s", p.command, err, p.command.ProcessState, log)
		}
		if l.text("event") == event {
			return l, nil
		}
	}
}

// end stops the process and waits for it. Its status says nothing that its lines have not.
func (p *process) end() {
	if p.stop(); p.command.ProcessState == nil {
		_ = p.command.Wait()
	}
}

func (l line) text(key string) string {
	text, _ := l[key].(string)
	return text
}

// copyInto sets figures from the line's keys. A missing one is an error, since 0 would pass for a result.
func (l line) copyInto(measured figures, keys map[string]string) error {
	for figure, key := range keys {
		number, ok := l[key].(float64)
		if !ok {
			return fmt.Errorf("the result has no number %q: %v", key, l)
		}
		measured[figure] = number
	}
	return nil
}
