package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gorcce/gorcce/internal/hw/spec"
)

// Outputs is what the user has asked for.
type Outputs struct {
	TraceFile, ReportFile string
	Stats                 io.Writer
}

// Wanted reports whether there is anything to write.
func (o *Outputs) Wanted() bool { return o.hasFiles() || o.Stats != nil }

func (o *Outputs) hasFiles() bool { return o.TraceFile != "" || o.ReportFile != "" }

// Check applies CheckOutput to each file.
func (o *Outputs) Check(inputs ...string) error {
	if sameFile(o.TraceFile, o.ReportFile) {
		return fmt.Errorf("the trace and the report are both %s; give each a file of its own", o.TraceFile)
	}
	for _, out := range o.files() {
		if err := CheckOutput(out.what, out.path, inputs...); err != nil {
			return err
		}
	}
	return nil
}

// CheckOutput refuses a file that cannot be written, that is among the inputs, or
// that is named like source code. It leaves the file as it is, so that a run which
// never starts destroys nothing. An empty path is no file.
func CheckOutput(what, path string, inputs ...string) error {
	if path == "" {
		return nil
	}
	for _, input := range inputs {
		if sameFile(path, input) {
			return fmt.Errorf("the %s would overwrite %s; name another file", what, input)
		}
	}
	if err := CheckNotSource(what, path); err != nil {
		return err
	}
	if err := probe(path); err != nil {
		return (&outputFile{what: what, path: path}).explain(err)
	}
	return nil
}

// CheckNotSource refuses a source file as an output. One gets there when the
// output's name is forgotten, as in -report pi.go.
func CheckNotSource(what, path string) error {
	switch filepath.Ext(path) {
	case ".go", ".c", ".h", ".cc", ".cpp":
		return fmt.Errorf("%s is named like source code, which the %s would overwrite; name another file", path, what)
	}
	return nil
}

// Record returns a recorder for a run. s must be complete by the first event.
func (o *Outputs) Record(s *spec.Spec) *Recorder {
	if !o.hasFiles() {
		return newRecorder(s, nil)
	}
	return newRecorder(s, newTape(defaultLimits()))
}

// Write writes every output that it can.
func (o *Outputs) Write(t *Trace) error {
	var errs []error
	if o.Stats != nil {
		errs = append(errs, t.writeStats(o.Stats))
	}
	for _, out := range o.files() {
		if err := out.save(t); err != nil {
			errs = append(errs, out.explain(err))
		}
	}
	return errors.Join(errs...)
}

type outputFile struct {
	what, path string
	write      func(*Trace, *bufio.Writer) error
}

func (o *Outputs) files() (files []outputFile) {
	if o.TraceFile != "" {
		files = append(files, outputFile{"trace", o.TraceFile, (*Trace).writeChrome})
	}
	if o.ReportFile != "" {
		files = append(files, outputFile{"report", o.ReportFile, (*Trace).writePage})
	}
	return files
}

func (f *outputFile) save(t *Trace) error {
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 256<<10)
	if err = f.write(t, w); err == nil {
		err = w.Flush()
	}
	return errors.Join(err, file.Close())
}

func (f *outputFile) explain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write the %s to %s: %w", f.what, f.path, err)
}

func probe(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil // to open and close it would end its reader's input
	}
	_, err = os.Lstat(path)
	existed := err == nil
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil || existed {
		return err
	}
	return os.Remove(path)
}

func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}
