package domainlock

import (
	"crypto/rand"
	"encoding/hex"
	"os"
)

// Count stands for the writes that a domain has had. Two counts are equal only
// if no process wrote in between. The zero Count is that of a domain never written.
//
// It is a random mark, since a number that started again after its file was lost could repeat.
type Count struct{ mark [16]byte }

func uniqueCount() Count {
	var count Count
	_, _ = rand.Read(count.mark[:]) // never fails
	return count
}

// readCount gives a unique count where the file is missing or damaged.
func readCount(path string) (count Count, intact bool) {
	text, readErr := os.ReadFile(path)
	mark, err := hex.DecodeString(string(text))
	if readErr != nil || err != nil || len(mark) != len(count.mark) {
		return uniqueCount(), false
	}
	return Count{mark: [16]byte(mark)}, true
}

// writeCount need not be atomic: readers hold the lock, and half a count reads as damaged.
func writeCount(path string, count Count) error {
	return os.WriteFile(path, hex.AppendEncode(nil, count.mark[:]), 0o600)
}
