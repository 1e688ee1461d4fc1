package viz

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file writes the stacks of sites.

// maxFrames is the most frames that one line lists. `where` and reports have all.
const maxFrames = 6

// ownFrames lists a site's frames as far as the callback that it is in. Of those in
// libraries, it keeps the ones that the user's code has called, and the innermost.
func ownFrames(site *event.Site) (frames []*event.Site) {
	for frame := range site.Stack() {
		calledByUser := frame.Caller.IsOwn() && len(frames) > 0 && !frames[len(frames)-1].IsOwn()
		if frame.Origin != event.Library || len(frames) == 0 || calledByUser {
			frames = append(frames, frame)
		}
		if frame.Callback {
			break
		}
	}
	return frames
}

func frameText(frame *event.Site) string {
	switch {
	case frame.Origin == event.Collector:
		return "the garbage collector"
	case frame.Func == "":
		return frame.Brief()
	case frame.Line == 0:
		return frame.Func + "() in " + filepath.Base(frame.File)
	case frame.Origin == event.Finalizer:
		return "the finalizer " + frame.Func + "() at " + frame.Brief()
	}
	return frame.Func + "() at " + frame.Brief()
}

func framesText(frames []*event.Site) string {
	var texts []string
	for i, frame := range frames {
		if i < maxFrames-1 || i == len(frames)-1 {
			texts = append(texts, frameText(frame))
		} else if i == maxFrames-1 {
			texts = append(texts, "…")
		}
	}
	return strings.Join(texts, ", from ")
}

// stackText says how a site was reached, or is "" if its line says it all.
func stackText(site *event.Site) string {
	frames := ownFrames(site)
	if len(frames) == 0 || len(frames) == 1 && site.Origin != event.Finalizer {
		return ""
	}
	return "in " + framesText(frames)
}

// callersText is ", from …" for the callers of a site, or "".
func callersText(site *event.Site) string {
	if site == nil {
		return ""
	}
	frames := ownFrames(site.Caller)
	frames = slices.DeleteFunc(frames, func(frame *event.Site) bool { return frame.Origin == event.Library })
	if len(frames) == 0 {
		return ""
	}
	return ", from " + framesText(frames)
}

// withCaller is a site with the line that called its function, for a table.
func withCaller(text string, site *event.Site) string {
	if site == nil || site.Caller == nil {
		return text
	}
	for frame := range site.Caller.Stack() {
		if frame.IsOwn() && frame.File == site.File {
			return text + " ← " + strconv.Itoa(frame.Line)
		}
		if frame.IsOwn() {
			return text + " ← " + frame.Brief()
		}
	}
	return text
}

// Suppressed counts such findings by kind. It is empty for none.
func Suppressed(findings []*event.Finding) Picture {
	if len(findings) == 0 {
		return nil
	}
	counts := map[errs.Kind]int{}
	for _, f := range findings {
		counts[f.Kind]++
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[kind], " ", kind))
	}
	return Text(Dim, fmt.Sprintf("suppressed %s: %s", event.Plural(len(findings), "finding"),
		strings.Join(parts, ", ")))
}
