accept:
  - {difference: "lost:gauges-drift", reason: Ported from 1.36.}
  - {difference: "fixed:gate-counts-again", reason: So is this.}
  - {difference: "lost:pop-clears-rejectors", reason: Our handler clears them.}
