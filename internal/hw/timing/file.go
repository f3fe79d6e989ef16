package timing

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	fileVersion  = 1
	maxFileBytes = 64 << 10
)

// description is a chip description file: JSON, in which a missing key keeps the SCC's value.
type description struct {
	Version int    `json:"version"`
	Comment string `json:"comment"`
	Params
}

// Load reads a chip description file.
func Load(path string) (*Params, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("chip description: %w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	p, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("chip description %s: %w", path, err)
	}
	return p, nil
}

func read(r io.Reader) (*Params, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxFileBytes:
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", maxFileBytes)
	}
	text = number.ReplaceAllFunc(text, plainly)
	// The version comes first: another version's keys are not mistakes.
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(text, &keys); err != nil {
		return nil, explain(err, text)
	}
	switch version := string(keys["version"]); version {
	case fmt.Sprint(fileVersion):
	case "":
		return nil, fmt.Errorf(`it has no version: add "version": %d`, fileVersion)
	default:
		return nil, fmt.Errorf(`version is %s, but this gorcce reads only "version": %d`, version, fileVersion)
	}
	if err := checkKeys(text); err != nil {
		return nil, err
	}
	d := description{Params: Default()}
	if keys["levels"] != nil {
		d.Levels = nil // or a level that lacks a key would inherit it
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&d); err != nil {
		return nil, explain(err, text)
	}
	return &d.Params, d.Validate()
}

// number finds a value with a point or an exponent.
var number = regexp.MustCompile(`[0-9]+[.eE][-+.eE0-9]*[0-9]`)

// plainly respells a whole number, which some programs save as 1.0 or 1e6.
func plainly(text []byte) []byte {
	var value float64
	if json.Unmarshal(text, &value) != nil || value != math.Trunc(value) || value > 1e15 {
		return text
	}
	return strconv.AppendInt(nil, int64(value), 10)
}

// checkKeys refuses what package json would pass over in silence, in an object
// that is known to be valid.
func checkKeys(text []byte) error {
	decoder, seen := json.NewDecoder(bytes.NewReader(text)), map[string]bool{}
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var value json.RawMessage
		token, errKey := decoder.Token()
		err = errors.Join(errKey, decoder.Decode(&value))
		key := strings.ToLower(fmt.Sprint(token))
		switch {
		case seen[key]:
			return fmt.Errorf("%s is given twice: keep one", key)
		case string(value) == "null":
			return fmt.Errorf("%s is null: give a value, or leave the key out", key)
		}
		seen[key] = true
	}
	return err
}

// explain gives one of package json's errors a line, and a way to mend it.
func explain(err error, text []byte) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:max(offset-1, 0)], []byte("\n")) }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf(`line %d: %w; write plain JSON, as in {"version": %d, "core_mhz": 800}`, line(e.Offset), err, fileVersion)
	}
	e, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return fmt.Errorf("%w; docs/timing.md lists the keys", err)
	}
	want := map[string]string{"int": "a whole number", "float64": "a number", "string": "a string", "slice": "a list"}[e.Type.Kind().String()]
	key := strings.TrimPrefix(e.Field, "Params.")
	return fmt.Errorf("line %d: %s must be %s, not %s", line(e.Offset), cmp.Or(key, "the description"), cmp.Or(want, "an object"), e.Value)
}
