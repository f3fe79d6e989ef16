package job

import (
	"fmt"
	"path/filepath"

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
	r.writesFiles = r.writesFiles || use.Manner&files.Writes != 0
	if rank := board.Holder(); r.Spec.WatchesFiles && rank >= 0 && board.State(rank) != sched.Starting && len(r.fileUses) < maxFileUses && !r.Spec.Schedule.Prolongs() {
		line, _ := board.Guide().PollingAt(rank)
		r.fileUses = append(r.fileUses, search.FileUse{Use: use, Rank: rank, Before: len(board.Guide().Trail()), After: line})
	}
}

// withFiles returns a trail with the uses that may race.
func (r *Result) withFiles(trail []choice.Step, texts *event.Texts) []choice.Step {
	if len(r.fileUses) == 0 {
		return trail
	}
	return search.WithFiles(trail, r.fileUses, func(path string) event.Text {
		return texts.Intern(fmt.Sprintf("it goes on to use the file or folder %q, perhaps in a race with another UE; "+
			"order the two with a lock, a message or a barrier, and close the file before that", filepath.Base(path)))
	})
}

// unnotedFiles returns a note if the run has used files too often.
func (r *Result) unnotedFiles(texts *event.Texts) []choice.Step {
	if len(r.fileUses) < maxFileUses {
		return nil
	}
	last := r.fileUses[maxFileUses-1]
	why := fmt.Sprintf("it goes on to use files, over %d times in one run; use fewer, or keep them open", maxFileUses)
	return []choice.Step{{Kind: choice.Uncovered, Actor: choice.Program(last.Rank), Site: last.After, Call: texts.Intern(why)}}
}
