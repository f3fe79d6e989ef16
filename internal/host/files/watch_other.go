//go:build !linux || !amd64

package files

import "errors"

// Watch reports the files that the calling thread's children use.
func Watch(bool, func(Use)) error { return errors.ErrUnsupported }
