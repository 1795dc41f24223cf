#include <dlfcn.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <numeric>

#include "gpu/core/error.h"
#include "gpu/cpu/lanes.h"
#include "gpu/select/formulas.h"

namespace warpshop::sam {
namespace {

/// It starts threads as it is loaded, so it is not linked. Each call stays on its caller's thread.
class OpenBlas {
public:
    OpenBlas() {
        void* const library = dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_LOCAL);
        if (library == nullptr) throw Error("selecting needs OpenBLAS, and libopenblas.so.0 cannot be loaded");
        reinterpret_cast<void (*)(int)>(dlsym(library, "openblas_set_num_threads"))(1);
        sgemm_ = reinterpret_cast<Sgemm>(dlsym(library, "cblas_sgemm"));
    }

    void multiply(const Matrix& left, const Matrix& right, bool transposes_right, const Matrix& out, bool adds) const {
        constexpr int row_major = 101;
        constexpr int as_it_is = 111;
        constexpr int transposed = 112;
        sgemm_(row_major, as_it_is, transposes_right ? transposed : as_it_is, out.rows, out.columns, left.columns, 1,
               left.data, left.stride, right.data, right.stride, adds ? 1 : 0, out.data, out.stride);
    }

private:
    using Sgemm = void (*)(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*,
                           int);
    Sgemm sgemm_;
};

constexpr int widest_vector = 16;

void in_parallel(int count, const std::function<void(int)>& work) {
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, work); });
}

void in_bands(int rows, int band, const std::function<void(int first, int count)>& work) {
    in_parallel(divide_up(rows, band), [&](int index) { work(index * band, std::min(band, rows - index * band)); });
}

template <class Work>
void along_rows(int first, int count, const Work& work) {
    cpu::with_lanes([&]<class Real>() {
        const Work local = work;
        for (int y = first; y < first + count; ++y)
            cpu::for_each_vector<Real>(0, local.out.columns, [&](auto x) { local(x, y); });
    });
}

template <class Work>
void over_matrix(const Work& work) {
    in_bands(work.out.rows, 64, [&](int first, int count) { along_rows(first, count, work); });
}

/// For a multiple of the widest vector.
template <class Real, class Work>
void for_whole_vectors(int columns, const Work& work) {
    for (int first = 0; first < columns; first += Real::count) work(typename Real::Columns{first, Real::count});
}

template <class Real>
float sum_of_lanes(const Real& values) {
    const auto lanes = as_array(values);
    return std::reduce(lanes.begin(), lanes.end());
}

/// Rows have room for a whole last vector.
void softmax(const Matrix& scores, float scale) {
    cpu::with_lanes([&]<class Real>() {
        const int columns = scores.stride;
        for (int y = 0; y < scores.rows; ++y) {
            float* const row = scores.row(y);
            std::fill(row + scores.columns, row + columns, -FLT_MAX);
            Real most = -FLT_MAX;
            for_whole_vectors<Real>(columns, [&](auto x) { most = larger_of(most, read_at(row, x)); });
            most = std::ranges::max(as_array(most));
            Real sum = 0;
            for_whole_vectors<Real>(columns, [&](auto x) {
                // Held above the denormal numbers, which are slow.
                const Real weight = power_of_two(larger_of((read_at(row, x) - most) * (scale * log2_of_e), -60));
                write_at(row, x, weight);
                sum += weight;
            });
            const Real share = 1 / sum_of_lanes(sum);
            for_whole_vectors<Real>(columns, [&](auto x) { write_at(row, x, read_at(row, x) * share); });
        }
    });
}

class CpuArithmetic final : public Arithmetic {
public:
    void copy(const void* from, void* to, size_t bytes) override { std::memcpy(to, from, bytes); }

    void linear(const Matrix& in, const Layer& layer, const Matrix& out, Activation activation, bool adds) override {
        // OpenBLAS packs the weights for each band, so bands are as tall as the cache and the threads allow.
        const int band = std::clamp(in.rows / (2 * tbb::this_task_arena::max_concurrency()), 64, 512);
        in_bands(in.rows, band, [&](int first, int count) {
            blas_.multiply(in.some_rows(first, count), layer.weights, true, out.some_rows(first, count), adds);
            along_rows(first, count, AddRows{out, layer.bias, out, activation});
        });
    }

    void normalize(const Matrix& in, const Layer& layer, float epsilon, const Matrix& out) override {
        in_bands(in.rows, 64, [&](int first, int count) {
            cpu::with_lanes([&]<class Real>() {
                const auto mean_of = [&](const auto& term) {
                    Real sum = 0;
                    for_whole_vectors<Real>(in.columns, [&](auto x) { sum += term(x); });
                    return sum_of_lanes(sum) / static_cast<float>(in.columns);
                };
                for (int y = first; y < first + count; ++y) {
                    const float mean = mean_of([&](auto x) { return read_at(in.row(y), x); });
                    const auto centred = [&](auto x) { return read_at(in.row(y), x) - mean; };
                    const float scale =
                        1 / std::sqrt(mean_of([&](auto x) { return centred(x) * centred(x); }) + epsilon);
                    for_whole_vectors<Real>(in.columns, [&](auto x) {
                        write_at(out.row(y), x,
                                 multiply_add(centred(x) * scale, read_at(layer.weights.data, x),
                                              read_at(layer.bias.data, x)));
                    });
                }
            });
        });
    }

    void attend(const Attention& attention, const Matrix& out) override {
        constexpr int band = 256;
        const int width = out.columns / attention.heads;
        const int queries = out.rows / attention.groups;
        const int keys = attention.keys.rows / attention.groups;
        const int bands = divide_up(queries, band);
        in_parallel(attention.groups * attention.heads * bands, [&](int task) {
            const int group = task / bands / attention.heads;
            const int first = task % bands * band;
            const int count = std::min(band, queries - first);
            const auto part = [&](const Matrix& all, int row, int rows) {
                return all.some_rows(row, rows).some_columns(task / bands % attention.heads * width, width);
            };
            Matrix scores{nullptr, count, keys, round_up(keys, widest_vector)};
            std::vector<float>& room = scores_.local();
            room.resize(std::max(room.size(), static_cast<size_t>(count) * scores.stride));
            scores.data = room.data();
            blas_.multiply(part(attention.queries, group * queries + first, count),
                           part(attention.keys, group * keys, keys), true, scores, false);
            softmax(scores, 1 / std::sqrt(static_cast<float>(width)));
            blas_.multiply(scores, part(attention.values, group * keys, keys), false,
                           part(out, group * queries + first, count), false);
        });
    }

    void add(const Matrix& first, const Matrix& second, const Matrix& out, Activation activation) override {
        over_matrix(AddRows{first, second, out, activation});
    }
    void pool(const Matrix& in, const Matrix& out) override { over_matrix(PoolRows{in, out}); }
    void gather(const Matrix& in, const int* places, const float* filler, const Matrix& out) override {
        over_matrix(GatherRows{in, places, filler, out});
    }
    void cut_patches(const uint8_t* view, int first, const Matrix& out) override {
        in_parallel(out.rows, [cut = CutPatches{view, first, out}](int token) {
            for (int line = 0; line < patch_side; ++line) cut(line, token);
        });
    }

private:
    static const OpenBlas& loaded_blas() {
        static const OpenBlas blas;
        return blas;
    }

    const OpenBlas& blas_ = loaded_blas();
    tbb::enumerable_thread_specific<std::vector<float>> scores_;
};

}  // namespace

std::unique_ptr<Arithmetic> cpu_arithmetic() { return std::make_unique<CpuArithmetic>(); }

}  // namespace warpshop::sam
