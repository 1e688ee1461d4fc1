package script

import (
	"testing"

	"go.starlark.net/starlark"
)

func TestStarlarksPrivateFields(t *testing.T) {
	defer func() {
		if p := recover(); p != nil {
			t.Fatalf("Starlark has moved a field that private.go reaches: %v", p)
		}
	}()
	const source = `
def outer(captured):
    def inner(local):
        double()
        return local, captured
    return inner(1), captured
result = outer(10)
`
	double := func(t *starlark.Thread, _ *starlark.Builtin, _ starlark.Tuple, _ []starlark.Tuple) (Value, error) {
		caller := Frame{frame: t.DebugFrame(1)}
		caller.slots(func(_ string, at *Value) {
			n, _ := integer(*at)
			*at = starlark.MakeInt(2 * n)
		})
		return starlark.None, nil
	}
	given := starlark.StringDict{"double": starlark.NewBuiltin("double", double)}
	globals, err := starlark.ExecFileOptions(dialect, &starlark.Thread{}, "test", source, given)
	if err != nil || globals["result"].String() != "((2, 20), 20)" {
		t.Fatalf("private.go no longer reaches a frame's variables: %v, %v", globals["result"], err)
	}
}
