package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	cableDevice = "cable"
	cableMTU    = 1500
	maxInFlight = 1 << 14 // packets, each way
)

// A cable joins two network namespaces of its own, by a TUN device in each. It
// delays and loses IP packets, so the kernel's own TCP has to make up for them.
// It needs no netem, and leaves nothing behind.
type cable struct {
	ends          [2]*cableEnd
	running       sync.WaitGroup
	offered, lost atomic.Int64
}

// A cableEnd has one thread in its namespace, whose children are born there.
type cableEnd struct {
	work   chan func()
	device *os.File
}

func newCable(addresses [2]string, delay time.Duration, lossPercent float64) (*cable, error) {
	c := &cable{}
	for i := range c.ends {
		end := &cableEnd{work: make(chan func())}
		c.ends[i] = end
		go func() {
			runtime.LockOSThread() // for good, so that the thread ends with the goroutine
			for job := range end.work {
				job()
			}
		}()
		if err := end.do(func() error { return end.plugIn(addresses[i], addresses[1-i]) }); err != nil {
			c.close()
			return nil, fmt.Errorf("%w: network namespaces need root, /dev/net/tun and iproute2: %w", errAbsent, err)
		}
	}
	for i, end := range c.ends {
		c.carry(end.device, c.ends[1-i].device, delay, lossPercent)
	}
	return c, nil
}

func (e *cableEnd) do(job func() error) error {
	done := make(chan error)
	e.work <- func() { done <- job() }
	return <-done
}

func (e *cableEnd) plugIn(own, other string) error {
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return err
	}
	request, err := unix.NewIfreq(cableDevice)
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
		return errors.Join(err, unix.Close(fd))
	}
	e.device = os.NewFile(uintptr(fd), cableDevice)
	setUp := exec.Command("ip", "-batch", "-")
	setUp.Stdin = strings.NewReader(fmt.Sprintf("addr add %s peer %s dev %s\nlink set %[3]s mtu %d up\n", own, other, cableDevice, cableMTU))
	if out, err := setUp.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// carry moves packets one way, until the devices are closed.
func (c *cable) carry(from, to *os.File, delay time.Duration, lossPercent float64) {
	type packet struct {
		bytes []byte
		due   time.Time
	}
	inFlight := make(chan packet, maxInFlight)
	c.running.Go(func() {
		defer close(inFlight)
		for {
			bytes := make([]byte, cableMTU)
			n, err := from.Read(bytes)
			if err != nil {
				return
			}
			if c.offered.Add(1); rand.Float64()*100 < lossPercent {
				c.lost.Add(1)
			} else {
				inFlight <- packet{bytes[:n], time.Now().Add(delay)}
			}
		}
	})
	c.running.Go(func() {
		for p := range inFlight {
			time.Sleep(time.Until(p.due))
			if _, err := to.Write(p.bytes); err != nil {
				c.lost.Add(1)
			}
		}
	})
}

// start runs a program at one end. The caller must end it.
func (c *cable) start(ctx context.Context, end int, program string, args ...string) (p *process, err error) {
	err = c.ends[end].do(func() (err error) {
		p, err = start(ctx, program, args...)
		return err
	})
	return p, err
}

func (c *cable) lostPercent() float64 {
	return 100 * float64(c.lost.Load()) / float64(max(c.offered.Load(), 1))
}

func (c *cable) close() {
	for _, end := range c.ends {
		if end != nil {
			close(end.work)
			_ = end.device.Close() // it may be nil
		}
	}
	c.running.Wait()
}
