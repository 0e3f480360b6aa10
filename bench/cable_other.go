//go:build !linux

package main

import (
	"context"
	"fmt"
	"time"
)

var errNoCable = fmt.Errorf("%w: network namespaces are Linux's", errAbsent)

type cable struct{}

func newCable([2]string, time.Duration, float64) (*cable, error) { return nil, errNoCable }

func (*cable) start(context.Context, int, string, ...string) (*process, error) {
	return nil, errNoCable
}
func (*cable) lostPercent() float64 { return 0 }
func (*cable) close()               {}
