// It needs only the standard library, so it builds in seconds.
module vcspec/fork

go 1.25.0
