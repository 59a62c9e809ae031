// Copyright The vcspec Authors.
// Licensed under the Apache License, Version 2.0: http://www.apache.org/licenses/LICENSE-2.0
// SPDX-License-Identifier: Apache-2.0
//
// Written by vcspec kit 0.1.0 (3d5c6533). --update replaces it.

//go:build race

package stress

import (
	"runtime"
	"sync/atomic"
)

const raceDetector = true

func dataRaces() int { return runtime.RaceErrors() }

// unorderedAdd is an atomic add that the detector does not take for synchronisation.
func unorderedAdd(counter *atomic.Int64, delta int64) int64 {
	runtime.RaceDisable()
	defer runtime.RaceEnable()
	return counter.Add(delta)
}
