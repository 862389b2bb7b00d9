package web

import (
	"context"
)

// waitingPerRunning is the length of a gate's queue for each call that it runs.
const waitingPerRunning = 16

// gate runs a few calls at once, queues some more, and turns the rest away.
type gate struct{ admitted, running chan struct{} }

func newGate(concurrency int) *gate {
	return &gate{admitted: make(chan struct{}, concurrency*(1+waitingPerRunning)), running: make(chan struct{}, concurrency)}
}

func (g *gate) enter(ctx context.Context) (leave func(), err error) {
	select {
	case g.admitted <- struct{}{}:
	default:
		return nil, fail(codeBusy, "%d calls are already running or waiting; try again shortly", cap(g.admitted))
	}
	select {
	case g.running <- struct{}{}:
		return func() { <-g.running; <-g.admitted }, nil
	case <-ctx.Done():
		<-g.admitted
		return nil, ctx.Err()
	}
}
