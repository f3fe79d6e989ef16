// Package clock reads the host's clocks that package time does not offer.
package clock
