package debuginfo

// Loops reports whether the load whose hook returns to pc is what a loop waits on: its value decides a
// branch, and from there the code can come back to it with no decision but on what its own line loads.
func (im *Image) Loops(pc int) bool {
	l := im.moduleAt(pc)
	pc -= l.bias
	loops, known := l.loops[pc]
	if !known {
		loops = l.line(pc-1).line > 0 && l.loopsFrom(pc)
		l.loops[pc] = loops
	}
	return loops
}

// path is where one way through the code has got to.
type path struct {
	pc       int
	decided  bool // the load's value has been branched on
	computed bool // since the last call, so a branch would be on more than a load
}

// maxLoop is the most instructions that are looked at.
const maxLoop = 256

func (m *module) loopsFrom(start int) bool {
	// An optimiser may repeat the first test before the loop, so the load is known by its position and its hook.
	load, hook := m.line(start-1), m.hookBefore(start)
	todo, seen := []path{{pc: start}}, map[path]bool{}
	for len(todo) > 0 && len(seen) < maxLoop {
		p := todo[0]
		todo = todo[1:]
		if seen[p] {
			continue
		}
		seen[p] = true
		in, at := m.instructionAt(p.pc), m.line(p.pc)
		p.pc += in.length
		switch in.effect {
		case ends:
			continue
		case computes:
			p.computed = true
		case jumps:
			p.pc = in.target
		case calls:
			isHook := in.target == hook.target && in.slot == hook.slot
			if p.decided && isHook && at == load {
				return true
			}
			p.computed = !isHook
		case branches:
			if p.computed || at.line != load.line && at.line != 0 {
				continue
			}
			p.decided = true
			todo = append(todo, path{pc: in.target, decided: true})
		}
		todo = append(todo, p)
	}
	return false
}

// hookBefore returns the call that returns to pc.
func (m *module) hookBefore(pc int) instruction {
	for _, length := range []int{5, 6, 4} {
		if in := m.instructionAt(pc - length); in.effect == calls && in.length == length {
			return in
		}
	}
	return instruction{}
}
