package stress

import "testing"

func TestAFunctionHasOneNameInEveryCopyOfTheCode(t *testing.T) {
	for stack, want := range map[string]string{
		"  runtime.mapassign()\n      map.go:1 +0x0\n  a.test/x/cache.(*C).Add()\n      c.go:7 +0x1\n": "cache.(*C).Add",
		"b.test/y/cache.(*C).Add.func2.1(0xc0, {0x1, 0x2})\n\tc.go:90 +0x1\n":                          "cache.(*C).Add",
		"panic({0x1})\n\tp.go:1\nk8s.io/x/heap.(*Heap[...]).Pop(...)\n\th.go:2\n":                      "heap.(*Heap).Pop",
		"no stack": "an unknown function",
	} {
		if got := function(stack); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALockIsDeadOnlyIfNothingElseCanRun(t *testing.T) {
	stuck := "goroutine 1 [running]:\n\ngoroutine 2 [sync.Mutex.Lock, synctest bubble 1]:\n\ngoroutine 3 "
	for other, dead := range map[string]bool{
		"[select (durable), synctest bubble 1]:": true,
		"[chan receive]:":                        true,
		"[runnable]:":                            false,
		"[syscall, synctest bubble 1]:":          false,
		"[IO wait, synctest bubble 1]:":          false,
	} {
		if (deadlocked(stuck+other) != "") != dead {
			t.Errorf("beside %s, dead should be %v", other, dead)
		}
	}
}
