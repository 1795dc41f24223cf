// The hooks that a watched kernel calls at each barrier and each access to shared memory.
//
// Every byte remembers who last wrote it, and the lowest and the highest thread that have read it since the last
// barrier. Two threads that touch a byte with no barrier between them are a race, whichever came first. So a race is
// found in every run, and not only in the runs that it spoils.

using Word = unsigned long long;

enum Fault : unsigned { no_fault, outside, read_and_write, two_writes };
enum Access : unsigned { reading, writing, atomic };

struct Findings {
    unsigned fault;
    unsigned line;
    unsigned other_line;
    unsigned unset_read;
};

/// Of all the kernel's arrays. The low end is inverted, so that both start at 0 and only grow.
struct Bounds {
    unsigned inverted_low;
    unsigned high;
};

/// Its cells follow it.
struct Block {
    unsigned warp_barriers[32];
    unsigned barriers[1024];
    unsigned watched_bytes[1024];
};

/// Stamps; 0 stands for none.
struct Cell {
    Word writer;
    Word highest_reader;
    /// With the thread's bits inverted.
    Word lowest_reader;
};

struct Setup {
    Findings* findings;
    Bounds* bounds;
    char* blocks;
    unsigned block_bytes;
    unsigned block_count;
    unsigned cell_count;
    unsigned filling;
};

extern "C" {
__device__ Setup warpshop_watch;
}

/// Some bits of a stamp. The barriers come first, so that a later stamp is a larger one.
template <int Shift, int Bits>
struct Field {
    static constexpr unsigned most = (1U << Bits) - 1;
    static constexpr Word mask = Word{most} << Shift;
    __device__ static unsigned of(Word stamp) { return (stamp & mask) >> Shift; }
    __device__ static Word with(unsigned value) { return Word{value} << Shift; }
};
using Barriers = Field<52, 12>;
using Thread = Field<42, 10>;
using WarpBarriers = Field<23, 19>;
using Line = Field<10, 13>;
using Byte = Field<2, 8>;
constexpr Word is_atomic = 1;
/// Several threads wrote the same value, so it does not matter which came first.
constexpr Word is_unanimous = 2;

/// A thread's later accesses are not followed, which bounds the time.
constexpr unsigned most_watched_bytes = 40000;

template <class T>
__device__ static T fresh(const T& value) {
    return *(const volatile T*)&value;
}

__device__ static unsigned thread_number() { return threadIdx.y * blockDim.x + threadIdx.x; }

/// Null for the blocks that there is no room for.
__device__ static Block* watched_block() {
    const Word number = Word{blockIdx.y} * gridDim.x + blockIdx.x;
    const Setup& setup = warpshop_watch;
    return number < setup.block_count ? (Block*)(setup.blocks + number * setup.block_bytes) : nullptr;
}

__device__ static void accuse(Fault fault, unsigned line, unsigned other_line) {
    Findings& findings = *warpshop_watch.findings;
    if (atomicCAS(&findings.fault, no_fault, fault) != no_fault) return;
    findings.line = line;
    findings.other_line = other_line;
}

/// Whether nothing orders another thread's access before this one.
__device__ static bool is_unordered(Word other, Word mine) {
    if (Barriers::of(other) < Barriers::of(mine) || Thread::of(other) == Thread::of(mine)) return false;
    return Thread::of(other) / 32 != Thread::of(mine) / 32 || WarpBarriers::of(other) == WarpBarriers::of(mine);
}

__device__ static void note_read(Cell& cell, Word mine) {
    if (fresh(cell.highest_reader) < mine) atomicMax(&cell.highest_reader, mine);
    if (fresh(cell.lowest_reader) < (mine ^ Thread::mask)) atomicMax(&cell.lowest_reader, mine ^ Thread::mask);
    // A writer does the same the other way round, so one of the two sees the other.
    __threadfence_block();
    const Word writer = fresh(cell.writer);
    unsigned& unset_read = warpshop_watch.findings->unset_read;
    if (writer == 0 && fresh(unset_read) == 0) unset_read = Line::of(mine) + 1;
    if (is_unordered(writer, mine) && (writer & is_unanimous) == 0)
        accuse(read_and_write, Line::of(writer), Line::of(mine));
}

__device__ static void note_write(Cell& cell, Word mine) {
    Word before = fresh(cell.writer);
    bool changes_nothing = false;
    for (Word expected = ~before; expected != before;) {
        expected = before;
        changes_nothing = before != 0 && ((before | mine) & is_atomic) == 0 && Byte::of(before) == Byte::of(mine);
        const Word repeated = Thread::of(before) == Thread::of(mine) ? before : before | is_unanimous;
        before = atomicCAS(&cell.writer, expected, changes_nothing ? repeated : mine);
    }
    if (changes_nothing) return;
    if (before == 0 && (mine & is_atomic) != 0) warpshop_watch.findings->unset_read = Line::of(mine) + 1;
    if (is_unordered(before, mine) && (before & mine & is_atomic) == 0)
        accuse(two_writes, Line::of(before), Line::of(mine));
    __threadfence_block();
    const Word readers[] = {fresh(cell.highest_reader), fresh(cell.lowest_reader) ^ Thread::mask};
    for (const Word reader : readers) {
        if (is_unordered(reader, mine)) accuse(read_and_write, Line::of(mine), Line::of(reader));
    }
}

/// Every thread calls it first, for each array. A barrier follows.
extern "C" __device__ void warpshop_array(unsigned address, unsigned bytes) {
    if (bytes > 0 && thread_number() == 0) {
        atomicMax(&warpshop_watch.bounds->inverted_low, ~address);
        atomicMax(&warpshop_watch.bounds->high, address + bytes);
    }
    for (unsigned at = thread_number(); at < bytes; at += blockDim.x * blockDim.y)
        asm volatile("st.shared.u8 [%0], %1;" ::"r"(address + at), "r"(warpshop_watch.filling) : "memory");
}

extern "C" __device__ void warpshop_barrier() {
    if (Block* block = watched_block()) ++block->barriers[thread_number()];
}

extern "C" __device__ void warpshop_warp_barrier() {
    Block* block = watched_block();
    if (block == nullptr) return;
    atomicAdd(&block->warp_barriers[thread_number() / 32], 1);
    __threadfence_block();
}

/// Gives 0 if the access must be left out, as it would crash. `value` holds the bytes of a write.
extern "C" __device__ unsigned warpshop_access(unsigned address, unsigned bytes, unsigned access, unsigned line,
                                               const unsigned char* value) {
    const unsigned low = ~fresh(warpshop_watch.bounds->inverted_low);
    const unsigned high = fresh(warpshop_watch.bounds->high);
    if (address < low || address >= high || bytes > high - address) {
        accuse(outside, line, 0);
        return 0;
    }
    Block* block = watched_block();
    if (block == nullptr || fresh(warpshop_watch.findings->fault) != no_fault) return 1;
    const unsigned thread = thread_number();
    const unsigned barriers = block->barriers[thread] + 1;
    const unsigned warp_barriers = fresh(block->warp_barriers[thread / 32]);
    if (block->watched_bytes[thread] > most_watched_bytes || barriers > Barriers::most ||
        warp_barriers > WarpBarriers::most || address - low + bytes > warpshop_watch.cell_count)
        return 1;
    block->watched_bytes[thread] += bytes;

    const Word mine = Barriers::with(barriers) | Thread::with(thread) | WarpBarriers::with(warp_barriers) |
                      Line::with(line > Line::most ? 0 : line);
    Cell* cells = (Cell*)(block + 1) + (address - low);
#pragma unroll 1
    for (unsigned at = 0; at < bytes; ++at) {
        if (access == reading) {
            note_read(cells[at], mine);
        } else {
            note_write(cells[at], mine | (access == atomic ? is_atomic : Byte::with(value[at])));
        }
    }
    return 1;
}
