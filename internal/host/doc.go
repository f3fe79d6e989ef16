// Package host is the folder of all that differs between operating systems, and
// of the tuning that fits many UEs on a few CPUs. None of it is about the chip, or
// changes what a program does, so a reader can leave it for last.
package host
