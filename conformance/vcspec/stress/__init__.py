"""Races real goroutines against a Go driver's queue. The checks are in go/kit/stress."""
