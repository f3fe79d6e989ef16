// Package futex lets a process sleep until another changes a word that they share.
package futex
