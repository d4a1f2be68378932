// Collects garbage while goroutines spin without a call, so the runtime must preempt them by signal.
package main

// static int answer(void) { return 42; }
import "C"

import "runtime"

func main() {
	runtime.GOMAXPROCS(3)
	for i := 0; i < 2; i++ {
		go func() {
			for {
			}
		}()
	}
	for i := 0; i < 20; i++ {
		runtime.GC()
	}
	println("answer", C.answer())
}
