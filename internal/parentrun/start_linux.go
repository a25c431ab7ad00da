package parentrun

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

// startTime gives the boot, and the clock ticks from it to the process's start. See proc_pid_stat(5).
func startTime(pid int) (string, error) {
	const startAfterName = 19
	stat, statErr := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	boot, bootErr := os.ReadFile("/proc/sys/kernel/random/boot_id")
	// The name, in parentheses, may hold spaces and parentheses.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= startAfterName || fields[0] == "Z" { // a zombie has ended
		return "", errors.Join(statErr, errors.ErrUnsupported)
	}
	return string(boot) + fields[startAfterName], bootErr
}
