package cli

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/terraformproviderhover/terraform-provider-hover/internal/backup"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/journal"
	"github.com/terraformproviderhover/terraform-provider-hover/internal/record"
)

// This file finds a restore that stopped halfway, and chooses what to restore where the user gave no file.

// propose chooses the newest point, or the file of the restore that saved that point and did not finish.
func (r *restoreRun) propose() error {
	store, files, err := r.env.listPoints(r.domain)
	i := slices.IndexFunc(files, isDeliberate)
	switch {
	case err != nil:
		return err
	case len(files) == 0:
		return fmt.Errorf("%s Or give a zone file as FILE.", noPoints(store, r.domain))
	case i < 0:
		return fmt.Errorf("every restore point of %s was saved by a certificate hook, a dynamic DNS update or doctor; "+
			"choose one with %q, and give its file", r.domain, program+" history "+r.domain)
	}
	if stopped := r.stoppedRestore(store); stopped.Restores != nil {
		return r.proposeToFinish(stopped)
	}
	r.path = files[i].Path
	return nil
}

func (r *restoreRun) proposeToFinish(stopped journal.Run) error {
	if stopped.StillGoing {
		return fmt.Errorf("nothing was changed, since a restore of %s is still going. Stop it or let it end.", r.domain)
	}
	r.path, r.prune = stopped.Restores.File, r.prune || stopped.Restores.Prune
	reverse := "To reverse it, run:\n\n  " + undoLine([]string{stopped.ID})
	// A nightly export may have replaced the file with a copy of the half-restored zone.
	if point, _, err := backup.ReadAny(r.path, r.domain); err != nil || digestOf(point) != stopped.Restores.Digest {
		return fmt.Errorf("the last restore of %s stopped halfway, and %s has changed since, or cannot be read. Nothing was changed. "+
			"To finish that restore, give a copy of the file as it was. %s", r.domain, r.path, reverse)
	}
	r.env.say("The last restore of %s stopped halfway. To finish it, run:\n\n  %s\n\n%s\n", r.domain, r.again(), reverse)
	return nil
}

// stoppedRestore gives the run that saved the domain's newest point if that is a restore which did not finish, or else the zero run.
func (r *restoreRun) stoppedRestore(store *backup.Store) journal.Run {
	files, _ := store.List(r.domain) // what cannot be read tells of no such restore
	if i := slices.IndexFunc(files, isDeliberate); i >= 0 && files[i].Origin == journal.OriginRestore {
		point, _ := backup.Read(files[i].Path, r.domain)
		list, _ := listRuns(r.env, store)
		if run, _ := list.Run(point.Run); run.Restores != nil && !run.Finished {
			return run
		}
	}
	return journal.Run{}
}

func isDeliberate(point backup.File) bool { return !journal.IsRoutine(point.Origin) }

// digestOf does not depend on the order of the records.
func digestOf(point backup.Point) string {
	hash := sha256.New()
	for _, r := range record.Sorted(record.Records(point.Entries())) {
		_, _ = fmt.Fprintf(hash, "%q %q %q %d\n", r.Name, r.Type, r.Content, r.TTL) // a hash takes any write
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}
