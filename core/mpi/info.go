package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// The longest key and value of an info object, and the most keys.
const (
	maxInfoKeys = 10000
	MaxInfoKey  = 255
	MaxInfoVal  = 1024
)

type info struct {
	Object
	hints hints
}

// InfoEnv is MPI_INFO_ENV. It is empty.
var InfoEnv = func() *Info {
	h := &Info{s: &info{}}
	h.ref = h.s.predefine(event.Info, "MPI_INFO_ENV", h)
	return h
}()

func (r *Rank) newInfo(h hints) *Info {
	handle := &Info{s: &info{hints: slices.Clone(h)}}
	handle.ref = r.adopt(&handle.s.Object, event.Info, handle)
	return handle
}

func (r *Rank) optionalInfo(h *Info) hints {
	if h == nil {
		return nil
	}
	r.need("info", h)
	return slices.Clone(h.s.hints)
}

// enterInfo begins a call on an info object, which is allowed at any time.
func (r *Rank) enterInfo(call string, h *Info) {
	r.push(call)
	r.about(r.need("info", h))
}

func (r *Rank) enterKey(call string, h *Info, key string, changing bool) int {
	r.enterInfo(call, h)
	if key == "" || len(key) > MaxInfoKey {
		fail(errs.Invalid(errs.InfoKey, "key", fmt.Sprint(len(key), " characters long"), "1 to %d", MaxInfoKey))
	}
	if changing && h.s.Predefined() {
		fail(errs.Invalid(errs.Info, "info", h.s.Name, "one that the program made"))
	}
	return h.s.hints.find(key)
}

// InfoCreate makes an empty info object.
func (r *Rank) InfoCreate() (h *Info, err error) {
	defer r.leave(&err)
	r.push("MPI_Info_create")
	return r.newInfo(nil), nil
}

// InfoDup copies an info object.
func (r *Rank) InfoDup(h *Info) (twin *Info, err error) {
	defer r.leave(&err)
	r.enterInfo("MPI_Info_dup", h)
	return r.newInfo(h.s.hints), nil
}

// InfoFree frees an info object.
func (r *Rank) InfoFree(h *Info) (err error) {
	defer r.leave(&err)
	if h.Ref().Live() && !h.s.Predefined() {
		r.enterInfo("MPI_Info_free", h)
	} else {
		r.enterFree("MPI_Info_free", h)
	}
	r.free(h)
	return nil
}

// InfoSet sets a key.
func (r *Rank) InfoSet(h *Info, key, value string) (err error) {
	defer r.leave(&err)
	switch i := r.enterKey("MPI_Info_set", h, key, true); {
	case len(value) > MaxInfoVal:
		fail(errs.Invalid(errs.InfoValue, "value", fmt.Sprint(len(value), " characters long"), "at most %d",
			MaxInfoVal))
	case i >= 0:
		h.s.hints[i][1] = value
	case len(h.s.hints) == maxInfoKeys:
		must(errs.New(errs.Other, errs.Limit, "an info object would pass the limit of %s keys",
			event.Number(maxInfoKeys)))
	default:
		h.s.hints = append(h.s.hints, [2]string{key, value})
	}
	return nil
}

// InfoDelete removes a key.
func (r *Rank) InfoDelete(h *Info, key string) (err error) {
	defer r.leave(&err)
	i := r.enterKey("MPI_Info_delete", h, key, true)
	if i < 0 {
		fail(errs.Invalid(errs.InfoNoKey, "key", `"`+key+`"`, "one that is set"))
	}
	h.s.hints = slices.Delete(h.s.hints, i, i+1)
	return nil
}

// InfoGet returns a key's value, cut to length characters, and whether it is set.
func (r *Rank) InfoGet(h *Info, key string, length int) (value string, found bool, err error) {
	defer r.leave(&err)
	i := r.enterKey("MPI_Info_get", h, key, false)
	atLeast(errs.Arg, "valuelen", length, 0)
	if i >= 0 {
		value = h.s.hints[i][1]
	}
	return value[:min(len(value), length)], i >= 0, nil
}

// InfoGetValuelen returns the length of a key's value, and whether it is set.
func (r *Rank) InfoGetValuelen(h *Info, key string) (length int, found bool, err error) {
	value, found, err := r.InfoGet(h, key, MaxInfoVal)
	return len(value), found, err
}

// InfoGetString is InfoGet with a size that counts C's final zero. It also returns the size needed.
func (r *Rank) InfoGetString(h *Info, key string, size int) (needed int, value string, found bool, err error) {
	limit := MaxInfoVal
	if size < 0 {
		limit = size // to be refused
	}
	value, found, err = r.InfoGet(h, key, limit)
	if !found {
		return size, "", false, err
	}
	return len(value) + 1, value[:max(0, min(len(value), size-1))], true, err
}

// InfoGetNkeys counts the keys.
func (r *Rank) InfoGetNkeys(h *Info) (n int, err error) {
	defer r.leave(&err)
	r.enterInfo("MPI_Info_get_nkeys", h)
	return len(h.s.hints), nil
}

// InfoGetNthkey returns a key by its number.
func (r *Rank) InfoGetNthkey(h *Info, n int) (key string, err error) {
	defer r.leave(&err)
	r.enterInfo("MPI_Info_get_nthkey", h)
	if n < 0 || n >= len(h.s.hints) {
		fail(errs.Invalid(errs.Arg, "n", n, "0 or more, and below %d", len(h.s.hints)))
	}
	return h.s.hints[n][0], nil
}
