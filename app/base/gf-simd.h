#pragma once

/* Compiles a hot function once for each vector width; the loader picks what the processor has. A
 * test sets GF_WIDEST, in bits, to compare the narrower ones with it. */
#ifndef GF_WIDEST
#define GF_WIDEST 512
#endif

/* The loader picks before ThreadSanitizer has started, which that does not survive. */
#if !defined(__x86_64__) || !defined(__gnu_linux__) || defined(__clang__) || __GNUC__ < 12         \
    || defined(__SANITIZE_THREAD__) || GF_WIDEST < 256
#define GF_VECTORISED
#define GF_HAS_512_BITS 0
#elif GF_WIDEST < 512
#define GF_VECTORISED __attribute__ ((target_clones ("arch=x86-64-v3", "default")))
#define GF_HAS_512_BITS 0
#else
#define GF_VECTORISED                                                                              \
  __attribute__ ((target_clones ("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define GF_HAS_512_BITS __builtin_cpu_supports ("x86-64-v4")
#endif
