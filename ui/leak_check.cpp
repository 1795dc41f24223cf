#include "ui/leak_check.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// Qt's start leaves a few blocks in each of these.
const char* __lsan_default_suppressions() { return "leak:libdbus-1.so\nleak:libfontconfig.so\n"; }

void warpshop::check_for_leaks() { __lsan_do_leak_check(); }
#else
void warpshop::check_for_leaks() {}
#endif
