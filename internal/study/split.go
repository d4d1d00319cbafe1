package study

import (
	"bytes"
	"crypto/sha1"
	"slices"
)

// The splits that a task can belong to.
const (
	Calibration = "calibration"
	Test        = "test"
	Heldout     = "heldout"
)

// Splits gives the split of each task id, from all the tasks of a set's file. Set v1 is halved
// within each profile; the tasks of every other set are held out.
func Splits(set string, tasks []Task) map[string]string {
	splits := make(map[string]string, len(tasks))
	byProfile := map[string][]string{}
	for _, task := range tasks {
		splits[task.ID] = Heldout
		byProfile[task.Profile] = append(byProfile[task.Profile], task.ID)
	}
	if set != "v1" {
		return splits
	}
	for _, ids := range byProfile {
		slices.SortFunc(ids, func(a, b string) int {
			x, y := sha1.Sum([]byte(a)), sha1.Sum([]byte(b))
			return bytes.Compare(x[:], y[:])
		})
		for i, id := range ids {
			splits[id] = Test
			if i < (len(ids)+1)/2 {
				splits[id] = Calibration
			}
		}
	}
	return splits
}
