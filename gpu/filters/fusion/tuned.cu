// Why it is fast: the picture crosses the memory bus once, however many steps there are. A thread holds eight pixels in
// registers and takes them through a short list of operations, so choosing an operation costs an eighth a pixel. Tones
// of integers are looked up: any run of them is one table, which for 8 bits lies in shared memory.
//
//     0 1 2 ... 255      thread n loads one pixel, or four gray ones, from each of 8 rows,
//     : : :       :      then:  load -> operation -> operation -> ... -> store
//     0 1 2 ... 255
//
// The operations are in instructions.cuh. Memory bounds a few light ones, and instructions bound heavier lists.

#include <cstring>

#include "gpu/cuda/context.h"
#include "gpu/cuda/samples.cuh"
#include "gpu/filters/fusion/instructions.cuh"
#include "gpu/filters/fusion/tables.cuh"

namespace warpshop::filters::fusion {
namespace {

constexpr int block_threads = 256;
/// Their 32 levels take half of a thread's registers.
constexpr int rows_at_once = 8;
/// A block takes several turns, to spread the cost of filling its shared memory.
constexpr int block_rows = 2 * rows_at_once;

template <class T, int Count>
__device__ __forceinline__ void load_as(const ImageView& image, int x, int top, Quads<rows_at_once>& quads) {
    cuda::Samples<T, Count> rows[rows_at_once];
#pragma unroll
    for (int row = 0; row < rows_at_once; ++row) {
        rows[row] = rows[row].load(image.row<T>(min(top + row, image.info.height - 1)) + size_t{Count} * x);
    }
#pragma unroll
    for (int row = 0; row < rows_at_once; ++row) {
#pragma unroll
        for (int part = 0; part < 4; ++part) quads[row][part] = rows[row].level(part % Count);
    }
}

template <class T, int Count>
__device__ __forceinline__ void store_as(const ImageView& image, int x, int top, const Quads<rows_at_once>& quads) {
    const bool is_opaque_rgba = !image.info.is_gray() && !image.info.has_alpha;
#pragma unroll
    for (int row = 0; row < rows_at_once; ++row) {
        cuda::Samples<T, Count> samples;
#pragma unroll
        for (int part = 0; part < Count; ++part) {
            const float level = part == 3 && is_opaque_rgba ? full_scale<T> : quads[row][part];
            samples.set_bits(part, std::is_same_v<T, float> ? __float_as_uint(level) : level_bits(level));
        }
        if (top + row < image.info.height) samples.store(image.row<T>(top + row) + size_t{Count} * x);
    }
}

template <int Count>
__device__ __forceinline__ void load(const ImageView& image, int x, int top, Quads<rows_at_once>& quads) {
    if (image.info.depth() == Depth::u8) return load_as<uint8_t, Count>(image, x, top, quads);
    if (image.info.depth() == Depth::u16) return load_as<uint16_t, Count>(image, x, top, quads);
    load_as<float, Count>(image, x, top, quads);
}

template <int Count>
__device__ __forceinline__ void store(const ImageView& image, int x, int top, const Quads<rows_at_once>& quads) {
    if (image.info.depth() == Depth::u8) return store_as<uint8_t, Count>(image, x, top, quads);
    if (image.info.depth() == Depth::u16) return store_as<uint16_t, Count>(image, x, top, quads);
    store_as<float, Count>(image, x, top, quads);
}

/// With fewer than four blocks on each multiprocessor, too few loads are under way. Formulas of whole pixels need more
/// registers than that leaves, so they have a kernel apart.
template <bool Gray, bool WithPixels>
__global__ void __launch_bounds__(block_threads, WithPixels ? 2 : 4)
    run_instructions(cuda::Slice slice, ImageView input, ImageView output, int columns, int2 origin, Operands operands,
                     const __grid_constant__ Instructions instructions) {
    uint4* shared_data = cuda::shared_array<uint4>();
    for (int index = threadIdx.x; index < operands.vectors; index += block_threads)
        shared_data[index] = operands.data[index];
    operands.data = shared_data;
    __syncthreads();

    const int x = blockIdx.x * block_threads + threadIdx.x;
    if (x >= columns) return;
    const int end = min((slice.block_y() + 1) * block_rows, output.info.height);
    for (int top = slice.block_y() * block_rows; top < end; top += rows_at_once) {
        Quads<rows_at_once> quads;
        Gray || !input.info.is_gray() ? load<4>(input, x, top, quads) : load<1>(input, x, top, quads);
        const int2 corner{origin.x + (Gray ? 4 * x : x), origin.y + top};
        for (int index = 0; index < instructions.count; ++index)
            execute<Gray, WithPixels>(instructions.list[index], operands, corner, quads);
        Gray || !output.info.is_gray() ? store<4>(output, x, top, quads) : store<1>(output, x, top, quads);
    }
}

__global__ void tabulate(cuda::Slice, uint16_t* table, const uint4* data,
                         const __grid_constant__ Instructions instructions) {
    const int entry = blockIdx.x * blockDim.x + threadIdx.x;
    float level = entry % word_levels;
    for (int index = 0; index < instructions.count; ++index) {
        const Instruction& instruction = instructions.list[index];
        visit_formula(instruction.kind, data + instruction.place, [&]<class Formula>(const Formula& formula) {
            if constexpr (IsTone<Formula>) {
                level = formula(entry / word_levels, WordLevel{level}) * WordLevel::full;
            } else if constexpr (IsPerChannel<Formula>) {
                level = formula(entry / word_levels, level);
            }
        });
        level = rounded(level, instruction.scales.output);
    }
    table[entry] = static_cast<uint16_t>(level);
}

/// A Program as plain data.
struct Assembly {
    cuda::Context& gpu;
    bool takes_pixels = false;
    /// What fills each word table.
    std::vector<Instructions> tables = {};
    std::vector<uint4> data = {};

    int append(const void* bytes, size_t size) {
        const size_t place = data.size();
        data.resize(place + divide_up(size, sizeof(uint4)));
        std::memcpy(&data[place], bytes, size);
        return static_cast<int>(place);
    }

    Instruction instruction_for(const Operation& operation) {
        const auto place_formula = [&]<class Formula>(const Formula& formula) {
            takes_pixels = takes_pixels || TakesPixels<Formula>;
            const Formula placed = with_tables_on(gpu, formula);
            return append(&placed, sizeof placed);
        };
        const int place = std::visit(place_formula, operation.formula);
        return {static_cast<int>(operation.formula.index()), place, operation.scales};
    }

    Instruction instruction_for(const Segment& segment, int colors) {
        if (segment.table_levels == 0) return instruction_for(segment.operations[0]);
        if (segment.table_levels == byte_levels) {
            std::vector<float> table;
            for (int entry = 0; entry < colors * byte_levels; ++entry) {
                table.push_back(table_entry(segment, entry / byte_levels, entry % byte_levels));
            }
            return {byte_table, append(table.data(), table.size() * sizeof(float)), {}};
        }
        Instructions& filling = tables.emplace_back();
        for (const Operation& operation : segment.operations)
            filling.list[filling.count++] = instruction_for(operation);
        return {word_table, static_cast<int>(tables.size()) - 1, {}};
    }

    Instructions instructions_for(const Program& program, int colors) {
        Instructions main;
        for (const Segment& segment : program.colors) main.list[main.count++] = instruction_for(segment, colors);
        for (const Operation& operation : program.alpha) {
            main.list[main.count++] = {linear_on_alpha, instruction_for(operation).place, operation.scales};
        }
        return main;
    }
};

}  // namespace

Code assemble(cuda::Context& gpu, std::initializer_list<Stages> lists, int colors) {
    Assembly assembly{gpu};
    std::vector<Instructions> programs;
    for (const Stages& stages : lists)
        programs.push_back(assembly.instructions_for(compile(stages, Processor::cuda), colors));
    constexpr size_t table_entries = 3 * word_levels;
    auto* word_tables =
        reinterpret_cast<uint16_t*>(gpu.scratch(0, assembly.tables.size() * table_entries * sizeof(uint16_t)));
    const uint4* data = gpu.upload(1, assembly.data);
    for (size_t index = 0; index < assembly.tables.size(); ++index) {
        const Instructions& filling = assembly.tables[index];
        gpu.launch("tone_table", tabulate,
                   {colors * word_levels / block_threads, 1, dim3(block_threads), 500.0 * filling.count},
                   word_tables + index * table_entries, data, filling);
    }
    return {{data, static_cast<int>(assembly.data.size()), word_tables}, assembly.takes_pixels, std::move(programs)};
}

void run_on_gpu(const Job& job, const Stages& stages) {
    const bool gray = stays_gray(stages);
    const Code code = assemble(*job.gpu, {stages}, gray ? 1 : 3);
    const ImageInfo& info = job.output.info;
    const int columns = gray ? divide_up(info.width, 4) : info.width;
    const cuda::Grid grid{divide_up(columns, block_threads), divide_up(info.height, block_rows), dim3(block_threads),
                          (code.takes_pixels ? 250.0 : 100.0) * block_rows * code.programs[0].count,
                          code.operands.vectors * sizeof(uint4)};
    const auto kernel = gray                ? run_instructions<true, false>
                        : code.takes_pixels ? run_instructions<false, true>
                                            : run_instructions<false, false>;
    job.gpu->launch("fused", kernel, grid, job.input, job.output, columns, int2{job.left, job.top}, code.operands,
                    code.programs[0]);
}

}  // namespace warpshop::filters::fusion
