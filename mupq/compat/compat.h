/* Two macros that PQClean's code expects of its host. */
#ifndef COMPAT_H
#define COMPAT_H

#define PQCLEAN_VLA(type, name, length) type name[length]
#define PQCLEAN_PREVENT_BRANCH_HACK(value) __asm__ volatile("" : "+r"(value));

#endif
