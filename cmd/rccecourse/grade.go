package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/gorcce/gorcce/internal/course"
	"github.com/gorcce/gorcce/internal/course/mark"
	"github.com/gorcce/gorcce/internal/host/child"
	"github.com/gorcce/gorcce/internal/tools/report"
)

// grade writes a row for each exercise of each submission, as soon as it is known.
func (c *command) grade(ctx context.Context) error {
	if len(c.words) == 0 {
		return errors.New("name the folder that holds the submissions: rccecourse grade SUBMISSIONS")
	}
	submissions, strays, err := c.course.Submissions(c.words[0])
	if err != nil {
		return err
	}
	starters := c.course.Submission(c.course.Starters())
	if err := errors.Join(c.course.Choose(c.words[1:]), report.CheckOutput("marks", c.csvFile)); err != nil {
		return err
	}
	say("grading against the course in %s", c.course.Dir)
	for _, name := range strays {
		say("%s is no folder or zip file, and is left out", name)
	}
	if err := c.tryCourse(ctx, starters); err != nil {
		return err
	}
	sheet, err := os.Create(c.csvFile)
	if err != nil {
		return err
	}
	_, errWrite := sheet.WriteString(course.SheetHeader)
	var failures []string
	exercises := c.course.Exercises
	err = c.course.Judge(ctx, submissions, c.terms, func(r course.Row) {
		if errWrite == nil {
			_, errWrite = sheet.WriteString(r.CSV(c.replay(&r)))
		}
		if r.Result != mark.Pass {
			failures = append(failures, fmt.Sprintf("; %s: %s", r.Exercise.Name, r.Result))
		}
		if r.Exercise == exercises[len(exercises)-1] {
			fmt.Printf("%s: %d of %d%s\n", course.Printable(r.Submission.Name), len(exercises)-len(failures), len(exercises), strings.Join(failures, ""))
			failures = nil
		}
	})
	if err = errors.Join(err, errWrite, sheet.Close()); err != nil {
		return fmt.Errorf("%s is not complete: %w", c.csvFile, err)
	}
	say("the marks are in %s", c.csvFile)
	return nil
}

// tryCourse checks the starters, so that a broken check or a broken Go fails no student.
func (c *command) tryCourse(ctx context.Context, starters *course.Submission) (broken error) {
	err := c.course.Judge(ctx, []*course.Submission{starters}, c.terms, func(r course.Row) {
		switch r.Result {
		case mark.Pass:
			say("warning: the starter of %s passes; is this course a student's copy?", r.Exercise.Name)
		case mark.NoCompile, mark.Missing:
			broken = fmt.Errorf("%s cannot be graded, since its check does not compile with its starter:\n%s", r.Exercise.Name, r.Why())
		}
	})
	return errors.Join(err, broken)
}

// replay returns the command that shows a failure again.
func (c *command) replay(r *course.Row) string {
	if r.Result == mark.Pass {
		return ""
	}
	words := []string{"rccecourse", "check", r.Exercise.Name}
	switch r.Result {
	case mark.Wrong, mark.Hangs:
		words = append(words, "-seed", fmt.Sprint(r.Seed), "-explore", "1")
	case mark.Crashes: // which has not said under which seed
		words = append(words, "-seed", fmt.Sprint(c.terms.Seed), "-explore", fmt.Sprint(c.terms.Explore))
	}
	if c.courseDir != "" {
		words = append(words, "-course", c.courseDir)
	}
	return child.CommandLine(append(words, "-answers", r.Submission.Path))
}
