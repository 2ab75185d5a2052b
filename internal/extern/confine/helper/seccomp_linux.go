//go:build amd64 || arm64

package helper

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A filter is a seccomp program, or a part of one.
type filter = []unix.SockFilter

// Offsets in the kernel's seccomp_data. Only the low half of an argument is read: the kernel ignores the high half of
// each that is tested here.
const (
	numberAt    = 0
	archAt      = 4
	argumentsAt = 16
)

func load(offset uint32) filter {
	return filter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func verdict(action uint32) filter { return filter{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

func fail(errno unix.Errno) filter { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// when runs then, which must end in a verdict, if what was loaded is one of the values.
func when(then filter, values ...uint32) (f filter) {
	for i, value := range values {
		f = append(f, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(len(values) - i)})
	}
	return slices.Concat(f, filter{{Code: unix.BPF_JMP | unix.BPF_JA, K: uint32(len(then))}}, then)
}

// byArgument chooses by whether some bits of an argument have one of the values.
func byArgument(index, mask uint32, then, otherwise filter, values ...uint32) filter {
	masked := filter{{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask}}
	return slices.Concat(load(argumentsAt+8*index), masked, when(then, values...), otherwise)
}

// restrictCalls binds this thread to a list of system calls. Any other seems not to exist, so that libraries fall back
// on older ones.
func restrictCalls(fork, signalsAreScoped bool) error {
	const (
		whole = ^uint32(0)
		// A new process may not be the host's child, or have namespaces of its own.
		escapes = unix.CLONE_PARENT | unix.CLONE_NEWNS | unix.CLONE_NEWCGROUP | unix.CLONE_NEWUTS | unix.CLONE_NEWIPC |
			unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET
		socketType = 0xf
	)
	allow, deny := verdict(unix.SECCOMP_RET_ALLOW), fail(unix.EPERM)
	forking, clones, signalling := deny, []uint32{unix.CLONE_THREAD}, allow
	if fork {
		forking, clones = allow, append(clones, 0)
	}
	if !signalsAreScoped {
		signalling = byArgument(0, whole, allow, deny, uint32(os.Getpid()))
	}
	// Early versions of Landlock let a file that may be read be emptied as it is opened.
	opening := func(flags uint32) filter {
		return byArgument(flags, unix.O_TRUNC|unix.O_ACCMODE, deny, allow, unix.O_TRUNC|unix.O_RDONLY, unix.O_TRUNC|unix.O_ACCMODE)
	}
	program := slices.Concat(
		load(archAt), when(slices.Concat(
			load(numberAt),
			when(allow, allowedCalls...), when(allow, oldAllowedCalls...),
			when(deny, deniedCalls...), when(deny, oldDeniedCalls...),
			when(opening(2), unix.SYS_OPENAT), when(opening(1), oldOpenCalls...),
			when(forking, oldForkCalls...),
			when(byArgument(0, escapes|unix.CLONE_THREAD, allow, deny, clones...), unix.SYS_CLONE),
			when(signalling, unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO),
			when(byArgument(0, whole, allow, deny, 0), unix.SYS_PRLIMIT64),
			// One of a pair of datagram sockets could send to any other.
			when(byArgument(1, socketType, allow, deny, unix.SOCK_STREAM, unix.SOCK_SEQPACKET), unix.SYS_SOCKETPAIR),
			when(byArgument(1, whole, allow, fail(unix.ENOTTY), allowedIoctls...), unix.SYS_IOCTL),
			when(byArgument(1, whole, allow, fail(unix.EINVAL), allowedFcntls...), unix.SYS_FCNTL),
			when(byArgument(0, whole, allow, fail(unix.EINVAL), allowedPrctls...), unix.SYS_PRCTL),
			when(fail(unix.EOPNOTSUPP), unix.SYS_FALLOCATE), // it can take room past the limit on a file's size
			fail(unix.ENOSYS),
		), auditArch),
		verdict(unix.SECCOMP_RET_KILL_PROCESS),
	)
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&header))); errno != 0 {
		return errno
	}
	return nil
}
