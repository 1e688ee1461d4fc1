//go:build js

// Mpish-web is the WebAssembly part of the site: it gives a worker the function answer, from JSON to JSON.
package main

import (
	"encoding/json"
	"syscall/js"

	"github.com/mpish/mpish/repl/web"
)

func main() {
	var front web.Front
	js.Global().Set("answer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var request web.Request
		if err := json.Unmarshal([]byte(args[0].String()), &request); err != nil {
			panic(err) // only the site's own page writes requests
		}
		reply, _ := json.Marshal(front.Answer(request)) // it has only strings
		return string(reply)
	}))
	select {}
}
