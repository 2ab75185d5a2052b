package helper

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

var oldAllowedCalls, oldDeniedCalls, oldOpenCalls, oldForkCalls []uint32
