package attr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type key struct{ serial, attached int }

func (k *key) Serial() int      { return k.serial }
func (k *key) Attach(delta int) { k.attached += delta }

// recorder is an Owner whose callbacks write down their values, and fail for "bad".
type recorder struct {
	calls    []string
	onDelete func(*Entry[*key])
}

var errBad = errors.New("bad")

func (r *recorder) note(what string, e *Entry[*key]) error {
	r.calls = append(r.calls, fmt.Sprint(what, e.Value))
	if e.Value == "bad" {
		return errBad
	}
	return nil
}

func (r *recorder) Copy(e, fresh *Entry[*key]) (bool, error) {
	fresh.Value = fmt.Sprint(e.Value, "'")
	return e.Value != "private", r.note("+", e)
}

func (r *recorder) Delete(e *Entry[*key]) error {
	if r.onDelete != nil {
		r.onDelete(e)
	}
	return r.note("-", e)
}

func (r *recorder) Arrange(entries []*Entry[*key], _ bool) []*Entry[*key] { return entries }

// tableOf sets the values in order, under keyvals that were made in the opposite order.
func tableOf(values string) *Table[*key] {
	t := &Table[*key]{}
	for i, value := range strings.Fields(values) {
		_ = t.Set(nil, Policy{}, Entry[*key]{Key: &key{serial: -i}, Value: value})
	}
	return t
}

func valuesOf(t *Table[*key]) string {
	var values []string
	for _, e := range t.Entries() {
		values = append(values, fmt.Sprint(e.Value))
	}
	return strings.Join(values, " ")
}

func TestClearingAfterAFailure(t *testing.T) {
	for policy, want := range map[Failure]string{
		Stop: "[-c -bad] bad, a bad", Continue: "[-c -bad -a] bad, ", Ignore: "[-c -bad -a] <nil>, ",
	} {
		table, r := tableOf("a bad c"), &recorder{}
		err := table.Clear(r, policy)
		if got := fmt.Sprintf("%v %v, %s", r.calls, err, valuesOf(table)); got != want {
			t.Errorf("policy %d gives %q, want %q", policy, got, want)
		}
	}
}

func TestCopying(t *testing.T) {
	for _, c := range []struct {
		values string
		policy Policy
		want   string
	}{
		{"a private c", Policy{}, "[+a +private +c] a' c'"},
		{"a b", Policy{CopyOrder: NewestFirst}, "[+b +a] b' a'"},
		{"a b", Policy{CopyOrder: NewestFirst, DupKeepsOrder: true}, "[+b +a] a' b'"},
		{"a b", Policy{CopyOrder: AsCreated}, "[+b +a] b' a'"},
		{"a b bad c", Policy{}, "[+a +b +bad -b' -a'] "},
	} {
		var twin Table[*key]
		r := &recorder{}
		err := tableOf(c.values).CopyTo(r, &twin, r, c.policy)
		got := fmt.Sprintf("%v %s", r.calls, valuesOf(&twin))
		if got != c.want || (err != nil) != strings.Contains(c.values, "bad") {
			t.Errorf("%s under %+v gives %q and %v, want %q", c.values, c.policy, got, err, c.want)
		}
	}
}

func TestACallbackMayDeleteItsOwnAttributeAndAnother(t *testing.T) {
	table, r := tableOf("a b c"), &recorder{}
	entries := table.Entries()
	r.onDelete = func(e *Entry[*key]) {
		if e == entries[2] {
			_ = errors.Join(table.Delete(r, e), table.Delete(r, entries[0]))
		}
	}
	if err := table.Clear(r, Stop); err != nil || fmt.Sprint(r.calls) != "[-a -c -b]" {
		t.Errorf("the callbacks are %v, with %v", r.calls, err)
	}
}

func TestATableIsAListByAge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var table Table[*key]
		var model []*key
		keys, policy := make([]key, 3*indexFrom), Policy{OverwriteInPlace: rapid.Bool().Draw(t, "in place")}
		for range 200 {
			k := &keys[rapid.IntRange(0, len(keys)-1).Draw(t, "key")]
			old, deleting := table.Get(k), rapid.IntRange(0, 2).Draw(t, "what") == 0
			if (old != nil) != slices.Contains(model, k) {
				t.Fatalf("Get gives %v", old)
			}
			if deleting || !policy.OverwriteInPlace {
				model = slices.DeleteFunc(model, func(other *key) bool { return other == k })
			}
			if deleting && old != nil {
				_ = table.Delete(&recorder{}, old)
			} else if !deleting {
				_ = table.Set(&recorder{}, policy, Entry[*key]{Key: k})
			}
			if !deleting && !slices.Contains(model, k) {
				model = append(model, k)
			}
		}
		same := func(e *Entry[*key], k *key) bool { return e.Key == k && k.attached == 1 }
		if !slices.EqualFunc(table.Entries(), model, same) || table.Len() != len(model) {
			t.Fatalf("%d entries differ from the %d of the model", table.Len(), len(model))
		}
	})
}
