#include "gpu/core/least_squares.h"

namespace warpshop {

void LeastSquares::add(std::span<const double> factors, double target, double weight) {
    for (size_t row = 0; row < size_; ++row) {
        const double share = weight * factors[row];
        double* sums = &sums_[row * (size_ + 1)];
        for (size_t column = row; column < size_; ++column) sums[column] += share * factors[column];
        sums[size_] += share * target;
    }
}

std::vector<double> LeastSquares::solve() const {
    std::vector<double> sums = sums_;
    const auto at = [&](size_t row, size_t column) -> double& { return sums[row * (size_ + 1) + column]; };
    // The equations are symmetric and positive, so they need no pivots.
    for (size_t pivot = 0; pivot < size_; ++pivot) {
        for (size_t row = pivot + 1; row < size_; ++row) {
            const double share = at(pivot, row) / at(pivot, pivot);
            for (size_t column = row; column <= size_; ++column) at(row, column) -= share * at(pivot, column);
        }
    }
    std::vector<double> unknowns(size_);
    for (size_t row = size_; row-- > 0;) {
        double rest = at(row, size_);
        for (size_t column = row + 1; column < size_; ++column) rest -= at(row, column) * unknowns[column];
        unknowns[row] = rest / at(row, row);
    }
    return unknowns;
}

}  // namespace warpshop
