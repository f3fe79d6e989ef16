package job

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gorcce/gorcce/internal/host/files"
	"github.com/gorcce/gorcce/internal/hw/choice"
	"github.com/gorcce/gorcce/internal/hw/event"
	"github.com/gorcce/gorcce/internal/hw/sched"
	"github.com/gorcce/gorcce/internal/machine"
	"github.com/gorcce/gorcce/internal/tools/search"
)

// A search's runs share the host's files. At first it only looks out for a write. After one, it begins again with
// Spec.WatchesFiles: it makes one run at a time, and notes every use of a file, to see whether the UEs race for it.

const maxFileUses = 1 << 16

// noteFile is called while the UE that has the turn is held up.
func (r *Result) noteFile(m *machine.Machine, use files.Use) {
	board := m.Board()
	if use.Manner&files.Writes != 0 && len(r.written) < maxFileUses {
		r.written = append(r.written, use.Path)
	}
	if rank := board.Holder(); r.Spec.WatchesFiles && rank >= 0 && board.State(rank) != sched.Starting && len(r.fileUses) < maxFileUses && !r.Spec.Schedule.Prolongs() {
		line, _ := board.Guide().PollingAt(rank)
		r.fileUses = append(r.fileUses, search.FileUse{Use: use, Rank: rank, Before: len(board.Guide().Trail()), After: line})
	}
}

func (j *Job) noteWritten(r *Result) {
	for _, path := range r.written {
		j.written[path] = true
	}
}

// withFiles returns a trail with the uses that may race.
func (r *Result) withFiles(trail []choice.Step, written map[string]bool, texts *event.Texts) []choice.Step {
	if len(r.fileUses) == 0 {
		return trail
	}
	return search.WithFiles(trail, r.fileUses, written, func(path string) event.Text {
		return texts.Intern(fmt.Sprintf("it goes on to use the file or folder %q, perhaps in a race with another UE; "+
			"order the two with a lock, a message or a barrier, and close the file before that", filepath.Base(path)))
	})
}

// fileGaps returns a note if the run has used files too often, and one if it depends on those that earlier runs have written.
func (r *Result) fileGaps(written map[string]bool, texts *event.Texts) (notes []choice.Step) {
	note := func(u search.FileUse, why string) {
		notes = append(notes, choice.Step{Kind: choice.Uncovered, Actor: choice.Program(u.Rank), Site: u.After, Call: texts.Intern(why)})
	}
	if len(r.fileUses) == maxFileUses {
		note(r.fileUses[maxFileUses-1], fmt.Sprintf("it goes on to use files, over %d times in one run; use fewer, or keep them open", maxFileUses))
	}
	if use, found := search.Leftover(r.fileUses, written); found {
		note(use, fmt.Sprintf("it goes on to use %q as an earlier run of the search has left it; %s", filepath.Base(use.Path), leftoverRemedy))
	}
	return notes
}

const leftoverRemedy = "let each run make its files anew, and accept a folder that is there already"

// spoilt ends a search whose first schedule has passed, has written files, and now fails.
func (r *Result) spoilt(written map[string]bool) Searched {
	why := fmt.Sprintf("the program has passed once, and then failed with the same schedule, perhaps because that run has left %q behind; %s",
		filepath.Base(slices.Min(slices.Collect(maps.Keys(written)))), leftoverRemedy)
	r.Findings, r.Err = nil, noProof(why)
	return Searched{Result: r, Schedules: 1, Uncovered: []string{why}}
}
