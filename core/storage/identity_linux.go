package storage

import "syscall"

func (f realFile) Identity() Identity {
	var stat syscall.Stat_t
	if syscall.Fstat(int(f.Fd()), &stat) != nil {
		return Identity{}
	}
	return Identity{Device: int(stat.Dev), Inode: int(stat.Ino), Special: stat.Mode&syscall.S_IFMT == syscall.S_IFCHR}
}
