//go:build !linux && !darwin && !windows

package parentrun

import "errors"

func startTime(int) (string, error) { return "", errors.ErrUnsupported }
