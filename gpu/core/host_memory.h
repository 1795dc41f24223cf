#pragma once

namespace warpshop {

/// While one exists, the large buffers of allocate_host are kept when they are freed, and serve the next of their size.
/// That spares a batch the page faults of each new picture. No more memory is held than was once in use at the same
/// time.
class HostMemoryReuse {
public:
    HostMemoryReuse();
    ~HostMemoryReuse();
    HostMemoryReuse(const HostMemoryReuse&) = delete;
    HostMemoryReuse& operator=(const HostMemoryReuse&) = delete;
};

}  // namespace warpshop
