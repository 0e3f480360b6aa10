package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/sametick/sametick/cli/internal/inputs"
	"github.com/sametick/sametick/internal/audit"
)

type auditCommand struct {
	Trace *string `placeholder:"FILE" help:"Recorded motion, as JSON Lines, to play in place of the synthetic."`
}

// Run prints a result for each scenario, and fails if any broke a promise of the relay.
func (c *auditCommand) Run(ctx context.Context, p *program) error {
	motion, err := c.motion()
	if err != nil {
		return err
	}
	var broken error
	for _, scenario := range audit.Scenarios() {
		if err := ctx.Err(); err != nil {
			return err
		}
		result, err := audit.Run(scenario, motion)
		if err != nil {
			return err
		}
		if err := p.result(result, describeAudit(result)); err != nil {
			return err
		}
		broken = errors.Join(broken, result.Check())
	}
	return broken
}

func (c *auditCommand) motion() (audit.Motion, error) {
	if c.Trace == nil {
		return audit.Synthetic{}, nil
	}
	file, err := os.Open(*c.Trace)
	if err != nil {
		return nil, fmt.Errorf("--trace must be a file of JSON Lines: %w", err)
	}
	defer file.Close()
	return audit.ReadTrace(*c.Trace, inputs.Lines(file))
}

func describeAudit(r audit.Result) string {
	return fmt.Sprintf(`%s
  host           %7.2f kB/s up, %.2f down
  each guest     %7.2f kB/s up, %.2f down
  nearby bodies  %7.2f Hz
  longest gaps   %7d ms for bodies, %d for anchors
  worst errors   %7.3f mm, %.4f rad
  largest packet %7d bytes; %d invalid, %d missing baselines`,
		r.Scenario, r.HostUp, r.HostDown, r.GuestUp, r.GuestDown, r.NearBodyHz, r.MaxBodyGapMs, r.MaxAnchorGapMs,
		1000*r.MaxPositionError, r.MaxRotationError, r.MaxDatagram, r.InvalidPackets, r.MissingBaselines)
}
