package parentrun

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

func startTime(pid int) (string, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return "", err
	}
	const zombie = 5
	if info.Proc.P_stat == zombie {
		return "", os.ErrProcessDone
	}
	return fmt.Sprint(info.Proc.P_starttime.Nano()), nil
}
