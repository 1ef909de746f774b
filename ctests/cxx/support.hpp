// The C harness, for C++.
#ifndef CTESTS_CXX_SUPPORT_HPP
#define CTESTS_CXX_SUPPORT_HPP

#include <papi.hpp>

#undef _Noreturn
#define _Noreturn __attribute__((noreturn))
extern "C" {
#include "support/fixtures.h"
}

#endif
