package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gorcce/gorcce/internal/hw/timing"
)

func timingExtension(flags *flag.FlagSet) extension {
	var (
		path  string
		scale float64
	)
	flags.Func("timing", "take the chip's clocks and costs from `FILE`; implies -sim", into(&path, parseName))
	flags.Func("charge-host", "charge `SCALE` times the program's host CPU time as virtual time, which ends repeatability; implies -sim", into(&scale, parseScale))
	return extension{
		configure: func(c *command) (err error) {
			if path != "" {
				c.spec.Timing, err = timing.Load(path)
			}
			c.spec.ChargeHost = scale
			c.spec.Sim = c.spec.Sim || path != "" || scale > 0
			return err
		},
		before: func(j *job) error {
			j.after = append(j.after, j.reportEnergy)
			return nil
		},
	}
}

func parseScale(text string) (float64, error) {
	scale, err := strconv.ParseFloat(text, 64)
	if err != nil || !(scale > 0) {
		return 0, errors.New("say how many times slower than this host a core is, as in 30")
	}
	return scale, nil
}

func (j *job) reportEnergy(o *outcome) error {
	if !j.spec.Sim || o.err != nil {
		return nil
	}
	energy := o.chip.Model().Energy(o.elapsed)
	var total float64
	for _, joules := range energy {
		total += joules
	}
	unit, perJoule := "J", 1.0
	for _, smaller := range []string{"mJ", "µJ"} {
		if total*perJoule < 1 {
			unit, perJoule = smaller, perJoule*1000
		}
	}
	say(j.stderr, "estimated energy, from I·V + C·V²·f watts a tile: %.4g %s; by domain: %s", total*perJoule, unit, byDomain(energy, perJoule))
	if j.spec.ChargeHost > 0 {
		say(j.stderr, "with -charge-host, these figures differ from run to run")
	}
	return nil
}

// byDomain lists the domains' energies, or gives their range if they would not fit a line.
func byDomain(energy []float64, perJoule float64) string {
	const mostListed = 12
	if len(energy) > mostListed {
		return fmt.Sprintf("%d figures, from %.4g to %.4g", len(energy), slices.Min(energy)*perJoule, slices.Max(energy)*perJoule)
	}
	figures := make([]string, len(energy))
	for i, joules := range energy {
		figures[i] = fmt.Sprintf("%.4g", joules*perJoule)
	}
	return strings.Join(figures, " ")
}
